import * as z from 'zod';
import { toUsd } from './money.ts';
import { STANDARD_TIER, type Tariff, tariffOf } from './prices.ts';
import type { Price } from './settings.ts';

const quantity = z.number().nonnegative().max(1e9);
const share = z.number().min(0).max(1);

/** Requests and amounts are per month, and tokens per request. */
export const perUserInput = z
  .strictObject({
    users: z.int().positive().max(1e10).default(1000),
    requests_per_user: quantity.default(100),
    /** The whole prompt, cached or not. */
    input_tokens: quantity.default(4000),
    output_tokens: quantity.default(500),
    /** Of the input tokens, those read from the cache. */
    cached_share: share.default(0),
    /** Of the input tokens, those written to the cache. */
    cache_write_share: share.default(0),
    /** Of the requests, those sent in batches. */
    batch_share: share.default(0),
    /** Hosting and the like, for all users together. */
    fixed_usd: quantity.default(0),
    price_per_user_usd: quantity.default(0),
  })
  .refine(({ cached_share, cache_write_share }) => cached_share + cache_write_share <= 1, {
    path: ['cache_write_share'],
    message: 'The cached and the written share add up to more than all of the input',
  });
export type PerUserInput = z.infer<typeof perUserInput>;

/** US dollars a month for one user, unless named a total. */
export interface PerUserCost {
  cost_usd: number;
  /** Adds up to `cost_usd`. */
  breakdown: { input: number; cache_read: number; cache_write: number; output: number; fixed: number };
  /** Against list prices. The cache's is negative where its writes cost more than its reads save. */
  savings: { cache: number; batch: number };
  total_cost_usd: number;
  /** Null without a price per user. `break_even_users` is null where a user's tokens cost all that the user pays. */
  margin: { usd: number; share: number; total_usd: number; break_even_users: number | null } | null;
  /** Discounts that were asked for, but that the model has no price for. */
  notes: string[];
}

const sum = (parts: Record<string, number>) => Object.values(parts).reduce((total, part) => total + part, 0);

function tokenCosts(use: PerUserInput, tariff: Tariff) {
  // A vendor with no rate for the cache charges those tokens as input.
  const cost = (kind: keyof Tariff, tokens: number) =>
    toUsd(tariff[kind] ?? tariff.input ?? 0n) * tokens * use.requests_per_user;
  return {
    input: cost('input', use.input_tokens * Math.max(0, 1 - use.cached_share - use.cache_write_share)),
    cache_read: cost('cache_read', use.input_tokens * use.cached_share),
    cache_write: cost('cache_write', use.input_tokens * use.cache_write_share),
    output: cost('output', use.output_tokens),
  };
}

function marginOf({ users, fixed_usd, price_per_user_usd: paid }: PerUserInput, tokens: number): PerUserCost['margin'] {
  if (!paid) return null;
  const usd = paid - tokens - fixed_usd / users;
  const break_even_users = paid > tokens ? Math.ceil(fixed_usd / (paid - tokens)) : null;
  return { usd, share: usd / paid, total_usd: usd * users, break_even_users };
}

export function perUserCost(use: PerUserInput, price: Price): PerUserCost {
  const tariff = tariffOf(price, STANDARD_TIER, use.input_tokens);
  const uncached = tokenCosts({ ...use, cached_share: 0, cache_write_share: 0 }, tariff);
  const unbatched = tokenCosts(use, tariff);
  const batchFactor = 1 - use.batch_share * (1 - (price.tiers?.batch ?? 1));
  const tokens = tokenCosts({ ...use, requests_per_user: use.requests_per_user * batchFactor }, tariff);
  const breakdown = { ...tokens, fixed: use.fixed_usd / use.users };
  const notes = [];
  if (use.cached_share && tariff.cache_read === undefined) notes.push('No cache price is known, so none is applied.');
  if (use.batch_share && price.tiers?.batch === undefined) notes.push('No batch price is known, so none is applied.');
  return {
    cost_usd: sum(breakdown),
    breakdown,
    savings: { cache: sum(uncached) - sum(unbatched), batch: sum(unbatched) - sum(tokens) },
    total_cost_usd: sum(breakdown) * use.users,
    margin: marginOf(use, sum(tokens)),
    notes,
  };
}
