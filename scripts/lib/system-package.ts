import { spawnSync } from 'node:child_process';
import which from 'which';

/** Installs a Debian package where that needs no password, as in a container, and says whether it did. */
export function installSystemPackage(name: string): boolean {
  if (process.getuid?.() !== 0 || !which.sync('apt-get', { nothrow: true })) return false;
  console.error(`Installing ${name} with apt-get.`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  const apt = (...args: string[]) => spawnSync('apt-get', ['-qq', ...args], { env, stdio: ['ignore', 'ignore', 2] });
  apt('update');
  return apt('install', '--yes', '--no-install-recommends', name).status === 0;
}
