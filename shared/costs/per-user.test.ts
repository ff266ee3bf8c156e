import { expect, test } from 'vitest';
import { perUserCost, perUserInput } from './per-user.ts';

const price = { input: 3, output: 15, cache_read: 0.3, cache_write: 3.75, tiers: { batch: 0.5 } };
const near = (value: number) => expect.closeTo(value, 9);
/** A million input tokens and 100,000 output tokens for each user. */
const use = (more = {}) => perUserInput.parse({ users: 200, input_tokens: 10_000, output_tokens: 1000, ...more });

test('cache and batch discounts multiply, and each saving is counted once', () => {
  const shares = { cached_share: 0.7, cache_write_share: 0.1, batch_share: 0.4 };
  expect(perUserCost(use({ ...shares, fixed_usd: 100, price_per_user_usd: 10 }), price)).toEqual({
    cost_usd: near(2.648),
    breakdown: { input: near(0.48), cache_read: near(0.168), cache_write: near(0.3), output: near(1.2), fixed: 0.5 },
    savings: { cache: near(1.815), batch: near(0.537) },
    total_cost_usd: near(529.6),
    margin: { usd: near(7.352), share: near(0.7352), total_usd: near(1470.4), break_even_users: 13 },
    notes: [],
  });
});

test('a cache that is only written costs money, and a loss never breaks even', () => {
  expect(perUserCost(use({ cache_write_share: 1, price_per_user_usd: 1 }), price)).toMatchObject({
    savings: { cache: near(-0.75) },
    margin: { usd: near(-4.25), break_even_users: null },
  });
});

test('a discount with no price is not free', () => {
  const cost = perUserCost(use({ cached_share: 1, batch_share: 1 }), { input: 3, output: 15 });
  expect(cost).toMatchObject({ cost_usd: near(4.5), margin: null, notes: { length: 2 } });
});

test('a long prompt takes the long-context rates', () => {
  expect(perUserCost(use(), { ...price, long_context: { above: 9999, input: 6, output: 30 } }).cost_usd).toEqual(
    near(9),
  );
});

test('shares of more than the whole input are refused', () => {
  expect(() => use({ cached_share: 0.8, cache_write_share: 0.3 })).toThrow('more than all of the input');
});
