import { hash } from 'node:crypto';
import { STANDARD_TIER } from '../../shared/costs/prices.ts';
import { fieldsOf } from '../agents/conversation-format.ts';
import { LONGEST_LINE, parseJson, readBytes, readLinesSync } from '../agents/json-lines.ts';
import { type Known, type ModelResponse, type Reading, UNREADABLE, type UsageReader } from '../agents/usage-reader.ts';

export const PLACES_SHOWN = 10;

/** A shorter line costs little to parse, which also tells for certain whether it is whole. */
const WORTH_PASSING_OVER = 500;
const FINGERPRINTED_BYTES = 1024;
const [OPENING_BRACE, CLOSING_BRACE] = Buffer.from('{}');

/** How far a file has been read. */
export interface Bookmark {
  size: number;
  /** Just after the last whole line. */
  offset: number;
  lines: number;
  /** Of the bytes before `offset`, to tell a file that has grown from one that was rewritten. */
  fingerprint: string;
  known: Known;
  unreadable: number;
  /** The numbers of the first few. */
  unreadable_lines: number[];
}

export const unread = (): Bookmark => ({
  size: 0,
  offset: 0,
  lines: 0,
  fingerprint: '',
  known: { session: '', directory: '', model: '', tier: STANDARD_TIER, billing: 'unknown', vendor: '' },
  unreadable: 0,
  unreadable_lines: [],
});

const fingerprintAt = (path: string, end: number) =>
  hash('sha256', readBytes(path, { start: Math.max(end - FINGERPRINTED_BYTES, 0), end }), 'base64');

/** Calls `found` with the responses in a file that has changed since `earlier`. It may repeat some. */
export function readTranscript(
  { path, size }: { path: string; size: number },
  reader: UsageReader,
  earlier: Bookmark | undefined,
  found: (response: ModelResponse) => void,
  buffer: Buffer,
): Bookmark {
  const hasGrown = earlier && size > earlier.size && fingerprintAt(path, earlier.offset) === earlier.fingerprint;
  const mark = hasGrown ? structuredClone(earlier) : unread();
  const markers = reader.markers.map((marker) => Buffer.from(marker));

  // Most bytes are tool output. Such a line is only checked for having been cut short.
  const isOfNoUse = (bytes: Buffer) =>
    bytes.length >= WORTH_PASSING_OVER &&
    bytes[0] === OPENING_BRACE &&
    bytes[bytes.length - 1] === CLOSING_BRACE &&
    !markers.some((marker) => bytes.includes(marker));

  function read(bytes: Buffer, known: Known): Reading {
    if (isOfNoUse(bytes)) return undefined;
    const text = bytes.toString().trim();
    const line = text && parseJson(text);
    return line === undefined ? UNREADABLE : reader.read(fieldsOf(line), known);
  }

  function readLine(bytes: Buffer | undefined): void {
    mark.lines++;
    const result = bytes ? read(bytes, mark.known) : UNREADABLE;
    if (typeof result === 'object') found(result);
    else if (result === UNREADABLE && ++mark.unreadable <= PLACES_SHOWN) mark.unreadable_lines.push(mark.lines);
  }

  const offset = readLinesSync(path, { start: mark.offset, end: size }, readLine, buffer);
  // A last line without its newline counts if it is whole. If not, it is still being written. Either way it is read
  // again, so what it says is not noted yet.
  const last = size - offset <= LONGEST_LINE && read(readBytes(path, { start: offset, end: size }), { ...mark.known });
  if (typeof last === 'object') found(last);
  return { ...mark, size, offset, fingerprint: fingerprintAt(path, offset) };
}
