import { DatabaseSync } from 'node:sqlite';
import { createPrivately } from './database.ts';
import { isLocked } from './storage-fault.ts';

/** Takes a lock that the system releases however the process ends. Null when another process holds it. */
export function tryLock(path: string): { release(): void } | null {
  createPrivately(path);
  const db = new DatabaseSync(path);
  try {
    db.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
    return { release: () => db.close() };
  } catch (error) {
    db.close();
    if (isLocked(error)) return null;
    throw error;
  }
}
