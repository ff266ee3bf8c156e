import { appendFileSync, closeSync, mkdirSync, openSync, readSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '../../shared/text.ts';
import { type Decision, firstBreak } from './chain.ts';
import type { EventTable } from './event-table.ts';

/** The log only grows, so a start reads just its end, unless one entry is longer than that. */
const TAIL = 256 * 1024;

export function toJsonLines(decisions: Decision[]): string {
  return decisions.map((entry) => `${JSON.stringify(entry)}\n`).join('');
}

/** A crash can cut the last line short. It is skipped, and written again from the database. */
function readMirror(path: string, lastBytes = Infinity): { entries: Decision[]; endsMidLine: boolean } {
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  const bytes = Buffer.alloc(Math.min(size, lastBytes));
  if (size) {
    const file = openSync(path, 'r');
    readSync(file, bytes, { position: size - bytes.length });
    closeSync(file);
  }
  const text = bytes.toString();
  const entries = text.split('\n').flatMap((line): Decision[] => {
    try {
      const entry = JSON.parse(line);
      return entry?.hash ? [entry] : [];
    } catch {
      return [];
    }
  });
  return { entries, endsMidLine: text !== '' && !text.endsWith('\n') };
}

/** Gives a function that copies new decisions to the log file. A failed copy is made up for by the next. */
export function mirrorDecisions(events: EventTable, path: string, warn: (message: string) => void): () => void {
  let copiedThrough: number | undefined;
  return () => {
    try {
      let lead = '';
      // An empty or missing file was rotated, and a chain can be checked only from its start.
      if (copiedThrough === undefined || !statSync(path, { throwIfNoEntry: false })?.size) {
        mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
        const { entries, endsMidLine } = readMirror(path, TAIL);
        copiedThrough = (entries.findLast(events.holds) ?? readMirror(path).entries.findLast(events.holds))?.id ?? 0;
        if (endsMidLine) lead = '\n';
      }
      const fresh = events.decisionsAfter(copiedThrough);
      appendFileSync(path, lead + toJsonLines(fresh), { mode: 0o600 });
      copiedThrough = fresh.at(-1)?.id ?? copiedThrough;
    } catch (error) {
      copiedThrough = undefined;
      warn(`Cannot write the audit log: ${messageOf(error)}`);
    }
  };
}

/** Checks the chain, and that the database and the log file agree: a chain alone cannot show a lost end. */
export function verifyAudit(events: EventTable, path: string): { entries: number; fault: string | null } {
  // A running relay writes the database first, so the file is read first.
  const mirrored = readMirror(path).entries;
  const stored = events.decisionsAfter(0);
  const hashes = new Set(stored.map((entry) => entry.hash));
  const broken = firstBreak(stored);
  const lost = mirrored.find((entry) => !hashes.has(entry.hash));
  const altered = firstBreak(mirrored);
  let fault: string | null = null;
  if (broken) fault = `Entry ${broken.id} in the database was edited, or one before it was removed.`;
  else if (lost) fault = `Entry ${lost.id} is in ${path} but not in the database.`;
  else if (altered) fault = `Entry ${altered.id} in ${path} was edited, or one before it was removed.`;
  return { entries: stored.length, fault };
}
