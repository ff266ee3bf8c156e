import { closeSync, createReadStream, openSync, readSync } from 'node:fs';

const NEWLINE = 10;

/** Longer lines are tool output or images. They are passed over, so memory stays bounded. */
export const LONGEST_LINE = 16 * 1024 * 1024;

export interface LinesRead {
  /** Just after the last whole line. A line that is still being written is left for the next read. */
  offset: number;
  /** Lines that were cut short or too long. */
  skipped: number;
}

export interface Span {
  start: number;
  /** Exclusive. */
  end: number;
  /** True when `start` may lie inside a line, which is then passed over. */
  midLine?: boolean;
}

function openFile(path: string) {
  const descriptor = openSync(path, 'r');
  return { descriptor, [Symbol.dispose]: () => closeSync(descriptor) };
}

/** Fewer bytes than asked for where the file ends sooner. */
export function readBytes(path: string, { start, end }: Span): Buffer {
  const bytes = Buffer.allocUnsafe(end - start);
  using file = openFile(path);
  return bytes.subarray(0, readSync(file.descriptor, bytes, { position: start }));
}

/** A line too long has no bytes. They are valid only during the call. */
type LineVisitor = (bytes: Buffer | undefined, start: number) => void;

/** Gives a function that takes a span's chunks in order, and gives the offset after the last whole line so far. */
function lineSplitter(span: Span, visit: LineVisitor): (chunk: Buffer) => number {
  let offset = span.start;
  let pieces: Buffer[] = [];
  let length = 0;
  let partial = span.midLine;

  function finishLine(last: Buffer): void {
    length += last.length;
    if (partial) partial = false;
    else if (length > LONGEST_LINE) visit(undefined, offset);
    else visit(pieces.length ? Buffer.concat([...pieces, last]) : last, offset);
    offset += length + 1;
    pieces = [];
    length = 0;
  }

  return (chunk) => {
    let from = 0;
    for (let newline = chunk.indexOf(NEWLINE); newline !== -1; newline = chunk.indexOf(NEWLINE, from)) {
      finishLine(chunk.subarray(from, newline));
      from = newline + 1;
    }
    length += chunk.length - from;
    // Copied, as the chunk may be used again.
    if (length <= LONGEST_LINE) pieces.push(Buffer.from(chunk.subarray(from)));
    return offset;
  };
}

/** Calls `visit` with the bytes and position of each whole line in a span of a file. */
export async function readLines(path: string, span: Span, visit: LineVisitor, chunkSize?: number): Promise<number> {
  let offset = span.start;
  if (span.end <= span.start) return offset;
  const split = lineSplitter(span, visit);
  const range = { start: span.start, end: span.end - 1, highWaterMark: chunkSize };
  for await (const chunk of createReadStream(path, range)) offset = split(chunk);
  return offset;
}

/** The same for a thread that has nothing else to do. It reads through `buffer`, and so allocates next to nothing. */
export function readLinesSync(path: string, span: Span, visit: LineVisitor, buffer: Buffer): number {
  const split = lineSplitter(span, visit);
  let offset = span.start;
  using file = openFile(path);
  for (let position = span.start, count = 1; count > 0; position += count) {
    count = readSync(file.descriptor, buffer, 0, Math.min(buffer.length, span.end - position), position);
    offset = split(buffer.subarray(0, count));
  }
  return offset;
}

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Calls `visit` with each whole JSON line in a span of a file. */
export async function readJsonLines(path: string, span: Span, visit: (line: unknown) => void): Promise<LinesRead> {
  let skipped = 0;
  const offset = await readLines(path, span, (bytes) => {
    const text = bytes?.toString().trim();
    const line = text ? parseJson(text) : undefined;
    if (line !== undefined) visit(line);
    else if (text !== '') skipped++;
  });
  return { offset, skipped };
}
