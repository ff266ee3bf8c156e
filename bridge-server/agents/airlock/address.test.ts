import { expect, test } from 'vitest';
import { loopbackOrigin } from './address.ts';

test.each(['http://example.com', 'http://127.0.0.1.example.com', 'http://127.0.0.1@example.com', 'http://0.0.0.0:80'])(
  '%s is not taken for loopback',
  (text) => expect(loopbackOrigin(text)).toBeNull(),
);

test('one router is not followed twice under two spellings', () => {
  expect(loopbackOrigin('http://localhost:4100/')).toBe('http://127.0.0.1:4100');
});
