import { hash } from 'node:crypto';
import { expect, test } from 'vitest';
import { conceal } from './conceal.ts';

const KEY = hash('sha512', 'key', 'base64url').slice(0, 84);

test.each([
  ['wrapped, as base64 prints it', btoa(KEY).replace(/.{76}/, '$&\n'), '[REDACTED]\n[REDACTED]'],
  ['shortened', `using ${KEY.slice(0, 40)}... now`, 'using [REDACTED]... now'],
  ['by its end', `${KEY.slice(-20)} ok`, '[REDACTED] ok'],
  ['beside a short one', `pin 4711, ${KEY}`, 'pin [REDACTED], [REDACTED]'],
])('a credential does not get out %s', (_, printed, shown) => {
  expect(conceal(printed, [KEY, '4711'])).toBe(shown);
});
