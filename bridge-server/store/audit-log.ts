import { appendFileSync, closeSync, mkdirSync, openSync, readSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, visibleJson } from '../../shared/text.ts';
import { chainChecker, type Decision } from './chain.ts';
import type { EventTable } from './event-table.ts';

/** The log only grows, so a start reads just its end, unless one entry is longer than that. */
const TAIL = 256 * 1024;

export function toJsonLines(decisions: Decision[]): string {
  return decisions.map((entry) => `${visibleJson(entry)}\n`).join('');
}

const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

/** From a byte position on. The last is what follows the last line break. */
function* linesOf(path: string, position: number): Generator<string> {
  if (!sizeOf(path)) return;
  const file = openSync(path, 'r');
  const [bytes, utf8] = [Buffer.alloc(TAIL), new TextDecoder()];
  let unfinished = '';
  try {
    for (let count = -1; count; position += count) {
      count = readSync(file, bytes, { position });
      const lines = utf8.decode(bytes.subarray(0, count), { stream: true }).split('\n');
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? '';
      yield* lines;
    }
    yield unfinished;
  } finally {
    closeSync(file);
  }
}

/** A crash can cut the last line short. It is skipped, and written again from the database. */
function entryIn(line: string): Decision | undefined {
  try {
    const entry = JSON.parse(line);
    return entry?.hash ? entry : undefined;
  } catch {
    return undefined;
  }
}

/** Where the file stands: the last entry that the database also holds, and whether a line was left open. */
function endOfMirror(events: EventTable, path: string, from: number): { id: number; isMidLine: boolean } {
  const end = { id: 0, isMidLine: false };
  for (const line of linesOf(path, from)) {
    const entry = entryIn(line);
    if (entry && events.holds(entry)) end.id = entry.id;
    end.isMidLine = line !== '';
  }
  return end.id || !from ? end : endOfMirror(events, path, 0);
}

/** Gives a function that copies new decisions to the log file. A failed copy is made up for by the next. */
export function mirrorDecisions(events: EventTable, path: string, warn: (message: string) => void): () => void {
  const append = (text: string) => appendFileSync(path, text, { mode: 0o600 });
  let copiedThrough: number | undefined;
  return () => {
    try {
      // An empty or missing file was rotated, and a chain can be checked only from its start.
      if (copiedThrough === undefined || !sizeOf(path)) {
        mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
        const { id, isMidLine } = endOfMirror(events, path, Math.max(0, sizeOf(path) - TAIL));
        append(isMidLine ? '\n' : '');
        copiedThrough = id;
      }
      for (const batch of events.auditLog(copiedThrough)) {
        append(toJsonLines(batch));
        copiedThrough = batch.at(-1)?.id;
      }
    } catch (error) {
      copiedThrough = undefined;
      warn(`Cannot write the audit log: ${messageOf(error)}`);
    }
  };
}

function faultInMirror(events: EventTable, path: string): string | null {
  const isLinked = chainChecker();
  for (const line of linesOf(path, 0)) {
    const entry = entryIn(line);
    if (entry && !events.holds(entry)) return `Entry ${entry.id} is in ${path} but not in the database.`;
    if (entry && !isLinked(entry)) return `Entry ${entry.id} in ${path} was edited, or one before it was removed.`;
  }
  return null;
}

/** Checks the chain, and that the database and the log file agree: a chain alone cannot show a lost end. */
export function verifyAudit(events: EventTable, path: string): { entries: number; fault: string | null } {
  const isLinked = chainChecker();
  let entries = 0;
  for (const batch of events.auditLog()) {
    const broken = batch.find((entry) => !isLinked(entry));
    if (broken)
      return { entries, fault: `Entry ${broken.id} in the database was edited, or one before it was removed.` };
    entries += batch.length;
  }
  return { entries, fault: faultInMirror(events, path) };
}
