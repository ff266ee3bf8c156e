// Plain JavaScript, as it runs before the checkout has its own Node.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const packagesIn = (lockfile) => (existsSync(lockfile) ? JSON.parse(readFileSync(lockfile, 'utf8')).packages : {});

// npm records there what it has installed.
const installed = packagesIn('node_modules/.package-lock.json');
const upToDate = Object.entries(packagesIn('package-lock.json')).every(
  ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
);

if (!upToDate) {
  console.error('Installing dependencies.');
  // The warnings are about the system's Node, which the installed one replaces. Standard output stays the caller's.
  const args = ['ci', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error'];
  const { status } = spawnSync('npm', args, { stdio: ['ignore', 2, 2], shell: process.platform === 'win32' });
  process.exitCode = status ?? 1;
}
