import { spawn, spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFile } from 'node:fs';
import { isatty } from 'node:tty';
import { fileURLToPath } from 'node:url';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** Asking npx takes most of a second, so its answer is kept beside the build. */
const NOTE = here('../dist/node-24.path');

/** Gives the path, so that the relay is our own child and gets our signals. */
function askNpx() {
  const input = 'if (Number.parseInt(process.versions.node, 10) >= 24) console.log(process.execPath)';
  const options = { input, encoding: 'utf8', cwd: here('.'), shell: process.platform === 'win32' };
  const path = spawnSync('npx', ['--yes', 'node@24', '-'], options).stdout?.trim();
  // Where the package is read-only, npx is asked each time.
  if (path) writeFile(NOTE, path, () => {});
  return path;
}

console.error(`Bridgedeck needs Node 24 or later, and this is ${process.versions.node}. Continuing on Node 24.`);

const known = [here('../node_modules/node/bin/node'), existsSync(NOTE) ? readFileSync(NOTE, 'utf8') : ''];
const node = known.find((path) => existsSync(path)) ?? askNpx();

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
