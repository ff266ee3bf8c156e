// Plain JavaScript, as it runs before the checkout has its own Node.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

// npm marks its temporary clone of a git URL this way. Installing globally, it links to that clone and then deletes it.
const { _PACOTE_NO_PREPARE_, npm_config_global, npm_config_install_links } = process.env;
if (_PACOTE_NO_PREPARE_ && npm_config_global && !npm_config_install_links) {
  console.error('npm cannot install a git URL globally unless you add --install-links.');
  process.exit(1);
}

const packagesIn = (lockfile) => (existsSync(lockfile) ? JSON.parse(readFileSync(lockfile, 'utf8')).packages : {});

// npm records there what it has installed.
const installed = packagesIn('node_modules/.package-lock.json');
const upToDate = Object.entries(packagesIn('package-lock.json')).every(
  ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
);

if (!upToDate) {
  console.error('Installing dependencies.');
  // The flags of an outer npm command are inherited, so those that would stop an install are undone.
  const args = [
    'ci',
    '--include=dev',
    '--global=false',
    '--dry-run=false',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
  ];
  const env = { ...process.env, BRIDGEDECK_INSTALLING: '1' };
  const { status } = spawnSync('npm', args, { env, stdio: ['ignore', 2, 2], shell: process.platform === 'win32' });
  process.exitCode = status ?? 1;
}
