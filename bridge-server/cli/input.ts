import { createReadStream } from 'node:fs';
import { text } from 'node:stream/consumers';
import { Refusal } from '../../shared/refusal.ts';

/** No request that a command sends may be larger. */
const LIMIT = 4 * 1024 * 1024;

async function* limited(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > LIMIT) throw new Refusal('TOO_LARGE', `The input is over the limit of ${LIMIT} bytes.`, 'Shorten it.');
    yield chunk;
  }
}

/** The text of a file, or of standard input for `-`. */
export function readInput(file: string): Promise<string> {
  return text(limited(file === '-' ? process.stdin : createReadStream(file)));
}
