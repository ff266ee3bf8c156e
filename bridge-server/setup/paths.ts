import { hash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

export type Paths = ReturnType<typeof statePaths>;

export function defaultHome(): string {
  const usual = envPaths('bridgedeck', { suffix: '' });
  // On Linux, env-paths calls $XDG_STATE_HOME "log".
  return process.platform === 'linux' ? usual.log : usual.data;
}

export function statePaths(chosen?: string) {
  const home = resolve(chosen || process.env.BRIDGEDECK_HOME || defaultHome());
  return {
    home,
    config: join(home, 'config.json'),
    database: join(home, 'bridgedeck.db'),
    ledger: join(home, 'costs.db'),
    auditLog: join(home, 'audit.jsonl'),
    transfers: join(home, 'transfers'),
    worktrees: join(home, 'worktrees'),
    lock: join(home, 'relay.lock'),
    address: join(home, 'relay.json'),
  };
}

/** No shell has seen a path in the config. */
export const expandTilde = (path: string) => path.replace(/^~(?=$|[\\/])/, homedir);

export const SOCKET_NAME = 'relay.sock';

/**
 * Makes the state directory the working directory, and gives the address of the relay's socket.
 * A socket's path may have only about 100 bytes, so it is relative.
 */
export function enterHome({ home }: Paths): string {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  process.chdir(home);
  return process.platform === 'win32' ? `\\\\.\\pipe\\bridgedeck-${hash('sha256', home).slice(0, 32)}` : SOCKET_NAME;
}
