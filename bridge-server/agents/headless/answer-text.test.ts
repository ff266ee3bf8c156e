import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { answerText } from './answer-text.ts';

test('wherever the stream is split, no piece has half a character or any of a stop sequence', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'E', 'N', 'D', 'END', '😀') });
  await fc.assert(
    fc.property(text, fc.integer({ min: 1, max: 5 }), (whole, size) => {
      const pieces: string[] = [];
      const stream = answerText((piece) => pieces.push(piece), { stop: ['END'] });
      for (let at = 0; at < whole.length; at += size) stream.add(whole.slice(at, at + size));
      const [expected] = whole.split('END');
      expect(stream.finish()).toEqual({ text: expected, cut: whole.includes('END') ? 'stop' : undefined });
      expect(pieces.join('')).toBe(expected);
      expect(pieces.every((piece) => piece.isWellFormed())).toBe(true);
    }),
    { seed: 1 },
  );
});
