import { closeSync, openSync, readSync } from 'node:fs';
import { access, constants, stat } from 'node:fs/promises';
import { DROPPED, type Entry, isRecord, type Mark } from '../../shared/conversation/model.ts';
import { Refusal } from '../../shared/refusal.ts';
import { type Fields, fieldsOf, missingTranscript, stringOf } from './conversation-format.ts';
import { parseJson, readLines } from './json-lines.ts';

const CHUNK_SIZE = 1024 * 1024;

export interface Outliner {
  /** Must decide by ASCII alone: while outlining, other characters arrive as their separate bytes. */
  entriesOf(line: Fields): Entry[];
  /** An unreadable line has no fields. */
  visit(line: Fields, marks: Mark[]): void;
}

function markOf(entry: Entry, at: number, load: () => Entry): Mark {
  const id = 'id' in entry ? entry.id : undefined;
  const name = entry.kind === 'call' ? (entry.wraps ?? entry.name) : entry.kind === 'dropped' ? entry.what : undefined;
  return { kind: entry.kind, at, id, name, load };
}

/** One mark for each message among those that a rewind left behind. */
export function rewound(marks: Mark[]): Mark[] {
  const messages = marks.filter(({ kind }) => kind !== 'dropped' && kind !== 'result');
  return messages.map(({ at }) => markOf(DROPPED.rewound, at, () => DROPPED.rewound));
}

async function sizeOf(path: string): Promise<number> {
  const stats = await access(path, constants.R_OK)
    .then(() => stat(path))
    .catch(() => undefined);
  if (!stats?.isFile()) throw missingTranscript(`The transcript ${path}`);
  return stats.size;
}

function lineAt(path: string, start: number, length: number): Fields {
  const bytes = Buffer.allocUnsafe(length);
  const file = openSync(path, 'r');
  try {
    return fieldsOf(parseJson(bytes.toString('utf8', 0, readSync(file, bytes, 0, length, start))));
  } finally {
    closeSync(file);
  }
}

/**
 * Reads a transcript up to byte `end`, keeping only where each entry is. JSON's structure is ASCII, so this pass reads
 * bytes as Latin-1, which is exact for that and much faster. A line is decoded as UTF-8 once its text is wanted.
 */
export async function outline(path: string, { entriesOf, visit }: Outliner, end = Infinity): Promise<void> {
  let at = 0;

  // Made apart from the parsed line, which a closure beside it would keep in memory.
  const loader = (start: number, length: number, index: number, kind: Entry['kind']) => () => {
    const entry = entriesOf(lineAt(path, start, length))[index];
    if (entry?.kind === kind) return entry;
    throw new Refusal('TRANSCRIPT_CHANGED', `${path} was rewritten while it was being read.`, 'Try again.');
  };

  function outlineLine(bytes: Buffer | undefined, start: number): void {
    const text = bytes?.toString('latin1');
    const line = text && parseJson(text);
    if (bytes && isRecord(line)) {
      at = Date.parse(stringOf(line.timestamp)) || at;
      const mark = (entry: Entry, index: number) => markOf(entry, at, loader(start, bytes.length, index, entry.kind));
      visit(line, entriesOf(line).map(mark));
    } else if (text?.trim() !== '') visit({}, [markOf(DROPPED.unreadable, at, unreadable)]);
  }

  await readLines(path, { start: 0, end: Math.min(end, await sizeOf(path)) }, outlineLine, CHUNK_SIZE);
}

const unreadable = () => DROPPED.unreadable;
