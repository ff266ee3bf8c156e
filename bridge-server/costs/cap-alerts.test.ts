import { expect, test, vi } from 'vitest';
import { answer, append, ask, KEY, PLAN, reckoning, useScratchLedger } from '../../tests/rig/ledger.ts';
import { takeAlerts } from './cap-alerts.ts';

useScratchLedger();

test('a cap tells of each threshold once in a period, and a plan never fills a cap on spend', async () => {
  const caps = [{ name: 'Week', period: 'week', limit_usd: 12.5 }];
  const alertsAfter = async (id: string, timestamp: string) => {
    vi.setSystemTime(timestamp);
    append('one.jsonl', KEY, answer(id, { timestamp }), PLAN, answer(`${id} flat`, { timestamp }));
    await ask();
    return takeAlerts(reckoning({ caps })).map(({ title, body }) => `${title}: ${body}`);
  };
  expect(await alertsAfter('a', '2027-01-04T00:00:00Z')).toEqual([]);
  expect(await alertsAfter('b', '2027-01-05T00:00:00Z')).toEqual([
    'The cap "Week" has reached 80%: $10.00 of $12.50 in spend since 2027-01-04.',
  ]);
  expect(await alertsAfter('b', '2027-01-06T00:00:00Z')).toEqual([]);
  expect(await alertsAfter('c', '2027-01-10T23:59:00Z')).toEqual([expect.stringContaining('100%')]);
  expect(await alertsAfter('d', '2027-01-10T23:59:30Z')).toEqual([]);
  expect(await alertsAfter('e', '2027-01-11T00:00:00Z')).toEqual([]);
  expect(await alertsAfter('f', '2027-01-11T00:00:01Z')).toEqual([expect.stringContaining('80%')]);
});
