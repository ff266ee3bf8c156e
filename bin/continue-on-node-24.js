import { spawn, spawnSync } from 'node:child_process';
import { isatty } from 'node:tty';
import { fileURLToPath } from 'node:url';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** Asks a candidate for its path, so that the relay is our own child and gets our signals. */
function locate(program, args, options) {
  const input = 'if (Number.parseInt(process.versions.node, 10) >= 24) console.log(process.execPath)';
  return spawnSync(program, [...args, '-'], { input, encoding: 'utf8', ...options }).stdout?.trim();
}

console.error(`Bridgedeck needs Node 24 or later, and this is ${process.versions.node}. Continuing on Node 24.`);

const node =
  locate(here('../node_modules/node/bin/node'), []) ||
  locate('npx', ['--yes', 'node@24'], { cwd: here('.'), shell: process.platform === 'win32' });

if (!node) {
  console.error('`npx --yes node@24` could not fetch it. Install Node 24 from https://nodejs.org and try again.');
  process.exit(1);
}

const child = spawn(node, [here('bridgedeck.js'), ...process.argv.slice(2)], {
  stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
});

for (const signal of ['SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal));
// A terminal sends Ctrl+C to the child as well, and a second one would cut its shutdown short.
process.on('SIGINT', () => isatty(0) || child.kill('SIGINT'));

child.on('exit', (code, signal) => {
  if (!signal) process.exit(code);
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
});
