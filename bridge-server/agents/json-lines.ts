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

/** Fewer bytes than asked for where the file ends sooner. */
export function readBytes(path: string, { start, end }: Span): Buffer {
  const bytes = Buffer.allocUnsafe(end - start);
  const file = openSync(path, 'r');
  try {
    return bytes.subarray(0, readSync(file, bytes, { position: start }));
  } finally {
    closeSync(file);
  }
}

/** Calls `visit` with the bytes and position of each whole line in a span of a file. A line too long has no bytes. */
export async function readLines(
  path: string,
  span: Span,
  visit: (bytes: Buffer | undefined, start: number) => void,
  chunkSize?: number,
): Promise<number> {
  let offset = span.start;
  if (span.end <= span.start) return offset;
  let pieces: Buffer[] = [];
  let length = 0;
  let partial = span.midLine;

  function finishLine(): void {
    if (partial) partial = false;
    else if (length > LONGEST_LINE) visit(undefined, offset);
    else visit(pieces.length === 1 ? pieces[0] : Buffer.concat(pieces), offset);
    offset += length + 1;
    pieces = [];
    length = 0;
  }

  const range = { start: span.start, end: span.end - 1, highWaterMark: chunkSize };
  const chunks: AsyncIterable<Buffer> = createReadStream(path, range);
  for await (const chunk of chunks) {
    for (let from = 0; from < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, from);
      const to = newline === -1 ? chunk.length : newline;
      length += to - from;
      if (length <= LONGEST_LINE) pieces.push(chunk.subarray(from, to));
      if (newline !== -1) finishLine();
      from = to + 1;
    }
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
