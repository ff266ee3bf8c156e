import { Refusal } from '../../shared/refusal.ts';

const CODE = 'STORAGE_UNAVAILABLE';
const SQLITE_BUSY = 5;
const FREE_SPACE = "Free some space on the state directory's disk, then try again.";
export const RESTORE = 'Restore it from a backup, or move it aside to start afresh.';

/** By SQLite's primary result code. */
const FAULTS: Record<number, [cause: string, hint: string]> = {
  [SQLITE_BUSY]: ['Another program has the database locked', 'Close that program, then try again.'],
  8: ['The database is read-only', 'Make the state directory and its files writable, then restart.'],
  10: ['The disk refused a read or a write', `Check the disk and any quota. ${FREE_SPACE}`],
  11: ['The database is damaged', RESTORE],
  13: ['The disk is full', FREE_SPACE],
};

const codeOf = (error: unknown) => (error instanceof Error && 'errcode' in error ? Number(error.errcode) & 0xff : 0);

export const isLocked = (error: unknown) => codeOf(error) === SQLITE_BUSY;

/** Gives the cause and remedy of a fault in the storage. Undefined for any other error. */
export function storageFault(error: unknown): Refusal | undefined {
  const fault = FAULTS[codeOf(error)];
  return fault && new Refusal(CODE, `${fault[0]}, so nothing was changed.`, fault[1]);
}

/** Whether the same work may succeed later, unchanged. */
export const isStorageFault = (error: unknown) => error instanceof Refusal && error.code === CODE;
