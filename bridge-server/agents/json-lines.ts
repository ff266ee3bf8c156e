import { createReadStream } from 'node:fs';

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

/** Calls `visit` with each whole JSON line in a span of a file. */
export async function readJsonLines(path: string, span: Span, visit: (line: unknown) => void): Promise<LinesRead> {
  const read = { offset: span.start, skipped: 0 };
  if (span.end <= span.start) return read;
  let pieces: Buffer[] = [];
  let length = 0;
  let partial = span.midLine;

  function finishLine(): void {
    if (partial) partial = false;
    else if (length > LONGEST_LINE) read.skipped++;
    else parseLine(Buffer.concat(pieces).toString().trim());
    read.offset += length + 1;
    pieces = [];
    length = 0;
  }

  function parseLine(text: string): void {
    let line: unknown;
    try {
      line = JSON.parse(text);
    } catch {
      if (text) read.skipped++;
      return;
    }
    visit(line);
  }

  const chunks: AsyncIterable<Buffer> = createReadStream(path, { start: span.start, end: span.end - 1 });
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
  return read;
}
