import { existsSync, mkdirSync, mkdtempDisposableSync, renameSync, statSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { Refusal } from '../../../shared/refusal.ts';
import { messageOf } from '../../../shared/text.ts';
import { iso } from '../../../shared/time.ts';
import { loadConfig } from '../../setup/config.ts';
import type { Paths } from '../../setup/paths.ts';
import { type Member, pack } from './archive.ts';

/** A time as part of a file's name. */
export const stamp = (time: string) => time.replace(/[:.]/g, '-');

/** One read transaction, so it is a state that the relay committed, and the relay never waits for it. */
function snapshot(path: string, copy: string): void {
  try {
    using db = new DatabaseSync(path, { timeout: 10_000 });
    db.prepare('VACUUM INTO ?').run(copy);
  } catch (error) {
    const hint = 'No backup was made. Check the free space, and run "bridgedeck doctor".';
    throw new Refusal('BACKUP_FAILED', `Cannot copy ${path}: ${messageOf(error)}.`, hint);
  }
}

/** `target` is a new file, or a folder in which to make one. */
export async function createBackup(paths: Paths, target: string) {
  if (!existsSync(paths.database) && !existsSync(paths.ledger)) {
    throw new Refusal('NOT_FOUND', `There is nothing to back up in ${paths.home}.`, 'Check BRIDGEDECK_HOME.');
  }
  const made_at = iso(Date.now());
  const isFolder = /[\\/]$/.test(target) || statSync(target, { throwIfNoEntry: false })?.isDirectory();
  const file = resolve(target, isFolder ? `bridgedeck-${stamp(made_at)}.backup` : '');
  if (existsSync(file)) throw new Refusal('NAME_TAKEN', `${file} exists.`, 'Name a new file, or a folder.');
  // The relay writes its database before the audit log, so a log that is copied first is never ahead of it.
  const originals: [Member, string][] = [
    ['auditLog', loadConfig(paths).audit_log],
    ['database', paths.database],
    ['ledger', paths.ledger],
    ['config', paths.config],
  ];

  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  using scratch = mkdtempDisposableSync(join(dirname(file), '.bridgedeck-'));
  const copies = new Map<Member, string>();
  for (const [member, path] of originals.filter(([, path]) => existsSync(path))) {
    const copy = join(scratch.path, member);
    if (member === 'database' || member === 'ledger') snapshot(path, copy);
    else await copyFile(path, copy);
    copies.set(member, copy);
  }
  await pack(join(scratch.path, 'archive'), copies, made_at);
  renameSync(join(scratch.path, 'archive'), file);
  return { file, made_at, bytes: statSync(file).size };
}
