import { randomInt } from 'node:crypto';
import { crc32, deflateSync } from 'node:zlib';
import type { Image } from '../../shared/jobs/completion.ts';

const COLOURS: Record<string, number[]> = {
  red: [255, 0, 0],
  green: [0, 160, 0],
  blue: [0, 0, 255],
  yellow: [255, 255, 0],
  black: [0, 0, 0],
  white: [255, 255, 255],
};
const NAMES = Object.keys(COLOURS);
const STRIPES = 4;
const SIDE = 256;

export const QUESTION =
  `The image has ${STRIPES} vertical stripes. Name their colours from left to right, and say nothing else. ` +
  `Each is one of: ${NAMES.join(', ')}.`;

/** One of 360 orders, so a model that cannot see is unlikely to guess it. */
export function randomStripes(): string[] {
  const left = [...NAMES];
  return Array.from({ length: STRIPES }).flatMap(() => left.splice(randomInt(left.length), 1));
}

export function namesStripes(answer: string, stripes: string[]): boolean {
  const words = answer.toLowerCase().split(/[^a-z]+/);
  return words.filter((word) => NAMES.includes(word)).join() === stripes.join();
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function chunk(type: string, ...data: Buffer[]): Buffer {
  const body = Buffer.concat([Buffer.from(type), ...data]);
  return Buffer.concat([uint32(body.length - type.length), body, uint32(crc32(body))]);
}

/** A square PNG in 8-bit RGB. It is drawn inside a transaction, where no library could be loaded. */
export function drawStripes(stripes: string[]): Image {
  const pixels = stripes.flatMap((name) => Array.from({ length: SIDE / STRIPES }, () => COLOURS[name] ?? []));
  const unfilteredRow = Buffer.from([0, ...pixels.flat()]);
  const png = Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', uint32(SIDE), uint32(SIDE), Buffer.from([8, 2, 0, 0, 0])),
    chunk('IDAT', deflateSync(Buffer.alloc(unfilteredRow.length * SIDE, unfilteredRow))),
    chunk('IEND'),
  ]);
  return { media_type: 'image/png', data: png.toString('base64') };
}
