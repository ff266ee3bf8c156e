import { expect, test } from 'vitest';
import { toUsd } from './money.ts';
import { PRICE_TABLE } from './price-table.ts';
import { charge, priceOf, tariffOf } from './prices.ts';
import { costSettings } from './settings.ts';

const NOTHING = { input: 0, output: 0, cache_read: 0, cache_write: 0, cache_write_1h: 0, web_searches: 0 };

test.each([
  ['claude-haiku-4-5-20251001', 1],
  ['us.anthropic.claude-haiku-4-5-20251001-v1:0', 1],
  ['anthropic/claude-haiku-4-5', 1],
  ['claude-opus-4-5@20251101', 5],
  ['claude-opus-5-6[1m]', 4],
  ['claude-opus-4-20250514', 15],
  ['openai/gpt-5-2025-08-07', 1.25],
  ['claude-opus-5-7', undefined],
  ['gpt-5-pro-max', undefined],
  ['opus', undefined],
  ['constructor', undefined],
])('%s has the input price %s, and never that of a similar name', (model, input) => {
  expect(priceOf(model)?.input).toBe(input);
});

test("a day's price is that of its period, and an override from a later day leaves earlier ones alone", () => {
  const { prices } = costSettings.parse({ prices: { 'gpt-5.6-sol': { from: '2027-02-01', input: 1, output: 2 } } });
  const days = ['2026-08-20', '2026-08-21', '2027-01-31', '2027-02-01'];
  expect(days.map((day) => priceOf('gpt-5.6-sol', prices, day)?.input)).toEqual([5, 4, 4, 1]);
});

test('the smallest charge is exact, searches are not multiplied by the tier, and a missing rate is not zero', () => {
  const price = { input: 0.000001, output: 0, tiers: { batch: 0.0001 }, web_search: 10 };
  const { amount, unpriced } = charge(
    { ...NOTHING, input: 3, cache_read: 7, web_searches: 2 },
    tariffOf(price, 'batch', 10),
  );
  expect([toUsd(amount), unpriced]).toEqual([0.0200000000000003, 7]);
});

test('the table passes the checks that a price in the config must, which refuse one that would be rounded', () => {
  expect(costSettings.parse({ prices: PRICE_TABLE }).prices).toEqual(PRICE_TABLE);
  expect(() => costSettings.parse({ prices: { tiny: { input: 1e-7, output: 1 } } })).toThrow('at most 6 decimals');
});
