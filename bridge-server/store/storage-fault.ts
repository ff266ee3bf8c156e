import { Refusal } from '../../shared/refusal.ts';

const FREE_SPACE = "Free some space on the state directory's disk, then try again.";

/** By SQLite's primary result code. None of these harms what is already committed. */
const FAULTS: Record<number, [cause: string, hint: string]> = {
  5: ['another program has the database locked', 'Close that program, then try again.'],
  8: ['the database is read-only', 'Make the state directory and its files writable, then restart.'],
  10: ['the disk refused a write', `Check the disk and any quota. ${FREE_SPACE}`],
  13: ['the disk is full', FREE_SPACE],
};

/** Gives the cause and remedy of a fault in the storage. Undefined for any other error. */
export function storageFault(error: unknown): Refusal | undefined {
  const fault = error instanceof Error && 'errcode' in error ? FAULTS[Number(error.errcode) & 0xff] : undefined;
  return fault && new Refusal('STORAGE_UNAVAILABLE', `The change was not saved: ${fault[0]}.`, fault[1]);
}
