import { expect, test, vi } from 'vitest';
import { resetTimeIn } from './reset-time.ts';

// A Saturday.
const WRITTEN = '2027-01-02T14:45:24.000Z';

test.for([
  ["You've hit your limit · resets 8pm (Asia/Tokyo)", '2027-01-03T11:00:00'],
  ['resets 2:45pm (UTC)', '2027-01-02T14:46:00'],
  ['resets 12am (UTC)', '2027-01-03T00:00:00'],
  ['resets 12pm (America/New_York)', '2027-01-02T17:00:00'],
  ['resets Jan 5, 3pm (Europe/Berlin)', '2027-01-05T14:00:00'],
  ['resets Apr 5, 3pm (Europe/Berlin)', '2027-04-05T13:00:00'],
  ['resets Jan 1, 3pm (UTC)', '2028-01-01T15:00:00'],
  ['resets Mon 9am (UTC)', '2027-01-04T09:00:00'],
  ['resets tomorrow at 16:00 (UTC)', '2027-01-03T16:00:00'],
  ['resets at 16:00 UTC', '2027-01-02T16:00:00'],
  ['resets at 2027-01-05T15:00:00+01:00', '2027-01-05T14:00:00'],
  ['try again at Jan 5th, 2027 3:40 PM.', '2027-01-05T10:10:00'],
  ['Try again in 5 days 22 hours', '2027-01-08T12:45:24'],
  ['resets in 3h 20m', '2027-01-02T18:05:24'],
  ['Try again in 20s. The limit is 3 per 1 min.', '2027-01-02T14:45:44'],
  ['Claude AI usage limit reached|1798901149', '2027-01-02T14:45:49'],
])('"%s" is not misread on a machine in India', ([message, time]) => {
  vi.stubEnv('TZ', 'Asia/Kolkata');
  expect(resetTimeIn(message, WRITTEN)).toBe(`${time}.000Z`);
});

test.for([
  "You've hit your monthly spend limit",
  'Please try again later.',
  'try again in a moment. If it persists, check your gateway (127.0.0.1:8787).',
  'resets 3pm (Mars/Olympus)',
  'resets 3pm CST',
  'resets 15:00 UTC+2',
  'resets Feb 30, 3pm (UTC)',
  'resets 25:00 (UTC)',
  'resets 05/01 15:00',
  'resets 5 Feb, 3pm (UTC)',
  'resets 2027-02-01 15:00',
  'try again in 99999999999 days',
])('"%s" gives no guess', (message) => {
  expect(resetTimeIn(message, WRITTEN)).toBeNull();
});
