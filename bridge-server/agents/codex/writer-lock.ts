import { execFile } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SECOND } from '../../../shared/time.ts';
import { isSameProcess } from '../processes.ts';

async function holderInProc(inode: bigint): Promise<string | undefined> {
  // "16: FLOCK  ADVISORY  WRITE 8359 fe:00:2188059 0 EOF". Btrfs and overlays show another device than stat does.
  const entry = new RegExp(`^\\d+: FLOCK +\\w+ +WRITE +(\\d+) +\\w+:\\w+:${inode} `, 'm');
  return entry.exec(await readFile('/proc/locks', 'utf8').catch(() => ''))?.[1];
}

function holderByLsof(path: string): Promise<string | undefined> {
  return new Promise((resolve) => {
    execFile('lsof', ['-t', '--', path], { timeout: 5 * SECOND }, (_, pids) => resolve(/\d+/.exec(pids)?.[0]));
  });
}

export type WriterLocks = ReturnType<typeof writerLocks>;

/** Codex locks a file for each thread that it has open. A killed process leaves the file, but not the lock. */
export function writerLocks(codexHome: string) {
  const folder = join(codexHome, 'thread-writer-locks');
  const fileOf = (id: string) => join(folder, `${id}.lock`);
  const known = new Map<string, { identity: string; pid: number }>();

  async function holderOf(id: string): Promise<number | null> {
    const path = fileOf(id);
    const file = statSync(path, { bigint: true, throwIfNoEntry: false });
    const identity = `${file?.ino}:${file?.birthtimeNs}`;
    const last = known.get(id);
    if (last?.identity === identity && isSameProcess(last.pid, undefined)) return last.pid;
    known.delete(id);
    const pid = file && Number(await (process.platform === 'linux' ? holderInProc(file.ino) : holderByLsof(path)));
    if (pid) known.set(id, { identity, pid });
    return pid || null;
  }

  /** With no holder in sight, a file may still be held from a container, and older versions keep no locks at all. */
  const isReleased = (id: string) => existsSync(folder) && !existsSync(fileOf(id));

  return { folder, holderOf, isReleased };
}
