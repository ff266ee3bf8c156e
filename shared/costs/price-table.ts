import type { Price, Rates } from './settings.ts';

// List prices of the vendors' own APIs, from two public data sets under the MIT licence:
// - Pydantic's genai-prices 0.1.13 (https://github.com/pydantic/genai-prices), for the models released by 2026-10-15
// - models.dev (https://models.dev), for fast mode and later models; the newest as @earendil-works/pi-ai 1.12.0 ships it
// Fast mode on Opus 5.6, 5 and 4.8, and the one-hour cache on the 5.6 models, are as Claude Code 2.1.358 charges them.
// A tier for which no source states a price is left out, and so is unpriced.
export const PRICES_OF = '2026-12-25';

type Row = [input: number, output: number, cache_read?: number, cache_write?: number, cache_write_1h?: number];

function rates(...[input, output, cache_read, cache_write, cache_write_1h]: Row): Rates {
  return { input, output, cache_read, cache_write, cache_write_1h };
}

const price = (row: Row, rest?: Partial<Price>): Price => ({ ...rates(...row), web_search: 10, ...rest });
const above = (tokens: number, ...row: Row) => ({ long_context: { above: tokens, ...rates(...row) } });

const BATCH = { tiers: { batch: 0.5 } };
/** Since the 4.6 models, inference can be kept in the US. */
const BATCH_AND_US = { tiers: { batch: 0.5, us: 1.1 } };
const WITH_FAST = { tiers: { ...BATCH_AND_US.tiers, fast: 2 } };

const ANTHROPIC: Record<string, Price[]> = {
  'claude-fable-5-2': [price([8, 40, 0.2, 10, 16], WITH_FAST)],
  'claude-fable-5-1': [price([10, 50, 0.25, 12.5, 20], BATCH_AND_US)],
  'claude-fable-5': [price([10, 50, 1, 12.5, 20], BATCH_AND_US)],
  'claude-opus-5-6 claude-opus-5-5': [price([4, 20, 0.2, 5, 8], WITH_FAST)],
  'claude-opus-5 claude-opus-4-8': [price([5, 25, 0.5, 6.25, 10], WITH_FAST)],
  'claude-opus-4-7': [price([5, 25, 0.5, 6.25, 10], BATCH_AND_US)],
  'claude-opus-4-5': [price([5, 25, 0.5, 6.25, 10], BATCH)],
  'claude-opus-4-6': [
    price([5, 25, 0.5, 6.25, 10], above(200_000, 10, 37.5, 1, 12.5, 20)),
    price([5, 25, 0.5, 6.25, 10], { from: '2026-03-13', ...BATCH_AND_US }),
  ],
  'claude-opus-4-1 claude-opus-4-0 claude-opus-4': [price([15, 75, 1.5, 18.75, 30])],
  'claude-sonnet-5-6 claude-sonnet-5-5': [price([2, 10, 0.1, 2.5, 4], BATCH_AND_US)],
  'claude-sonnet-5': [price([2, 10, 0.2, 2.5, 4], BATCH_AND_US)],
  'claude-sonnet-4-6': [
    price([3, 15, 0.3, 3.75, 6], above(200_000, 6, 22.5, 0.6, 7.5, 12)),
    price([3, 15, 0.3, 3.75, 6], { from: '2026-03-13', ...BATCH_AND_US }),
  ],
  'claude-sonnet-4-5': [price([3, 15, 0.3, 3.75, 6], { ...above(200_000, 6, 22.5, 0.6, 7.5, 12), ...BATCH })],
  'claude-sonnet-4-0 claude-sonnet-4 claude-3-7-sonnet claude-3-5-sonnet': [price([3, 15, 0.3, 3.75, 6])],
  'claude-haiku-5-5': [
    price([0.1, 0.5, 0.01, 0.125, 0.2], { ...above(100_000, 0.5, 2.5, 0.05, 0.625, 1), ...BATCH_AND_US }),
  ],
  'claude-haiku-4-5': [price([1, 5, 0.1, 1.25, 2], BATCH)],
  'claude-3-5-haiku': [price([0.8, 4, 0.08, 1, 1.6])],
};

const long = (...row: Row) => above(272_000, ...row);
/** OpenAI has two names for its priority tier. */
const priority = (factor: number) => ({ priority: factor, fast: factor });
const HALF_PRICE = { batch: 0.5, flex: 0.5 };
const tiers = { ...HALF_PRICE, ...priority(2) };

function withUltrafast(standard: Price): Price[] {
  const at = (ultrafast: number) => ({ ...standard, tiers: { ...standard.tiers, ultrafast } });
  return [at(3), { ...at(6), from: '2027-03-01' }];
}

const OPENAI: Record<string, Price[]> = {
  'gpt-6.3-astra': [price([8, 40, 0.4, 10], long(16, 60, 0.8, 20))],
  'gpt-6.2-astra': withUltrafast(price([8, 40, 0.4, 10], { ...long(16, 60, 0.8, 20), tiers: priority(2) })),
  'gpt-6.2-sol': withUltrafast(
    price([2, 10, 0.1, 2.5], { ...long(4, 15, 0.2, 5), tiers: { flex: 0.5, ...priority(2) } }),
  ),
  'gpt-6.1-sol': [price([2, 10, 0.1, 2.5], { ...long(4, 15, 0.2, 5), tiers })],
  'gpt-6.1-terra': [price([1, 5, 0.05, 1.25], { ...long(2, 7.5, 0.1, 2.5), tiers: { flex: 0.5, ...priority(2) } })],
  'gpt-6-astra': [price([10, 50, 1, 12.5], { ...long(20, 75, 2, 25), tiers })],
  'gpt-6-sol': [price([2, 10, 0.2, 2.5], { ...long(4, 15, 0.4, 5), tiers })],
  'gpt-6-luna': [price([0.1, 0.5, 0.01, 0.125], { ...long(0.2, 0.75, 0.02, 0.25), tiers })],
  'gpt-5.6-sol gpt-5.6': [
    price([5, 30, 0.5, 6.25], long(10, 45, 1, 12.5)),
    price([4, 20, 0.4, 5], { from: '2026-08-21', ...long(8, 30, 0.8, 10), tiers }),
  ],
  'gpt-5.6-terra': [
    price([2.5, 15, 0.25, 3.125], long(5, 22.5, 0.5, 6.25)),
    price([2, 12, 0.2, 2.5], { from: '2026-07-30', ...long(4, 18, 0.4, 5), tiers }),
  ],
  'gpt-5.6-luna': [
    price([1, 6, 0.1, 1.25], long(2, 9, 0.2, 2.5)),
    price([0.2, 1.2, 0.02, 0.25], { from: '2026-07-30', ...long(0.4, 1.8, 0.04, 0.5), tiers }),
  ],
  'gpt-5.5 gpt-5.5-codex': [price([5, 30, 0.5], { ...long(10, 45, 1), tiers: { ...HALF_PRICE, ...priority(2.5) } })],
  'gpt-5.4': [price([2.5, 15, 0.25], { ...long(5, 22.5, 0.5), tiers })],
  'gpt-5.4-mini': [price([0.75, 4.5, 0.075], { tiers })],
  'gpt-5.4-nano': [price([0.2, 1.25, 0.02], { tiers: HALF_PRICE })],
  'gpt-5.3-codex': [price([1.75, 14, 0.175], { tiers: priority(2), web_search: undefined })],
  'gpt-5.2 gpt-5.2-codex': [price([1.75, 14, 0.175], { tiers })],
  'gpt-5.1 gpt-5.1-codex gpt-5.1-codex-max gpt-5 gpt-5-codex': [price([1.25, 10, 0.125], { tiers })],
  'gpt-5.1-codex-mini': [price([0.25, 2, 0.025], { web_search: undefined })],
  'gpt-5-mini': [price([0.25, 2, 0.025], { tiers: { ...HALF_PRICE, ...priority(1.8) } })],
  'gpt-5-nano': [price([0.05, 0.4, 0.005], { tiers: HALF_PRICE })],
};

/** A key above names, with spaces between them, the models that share its prices. */
export const PRICE_TABLE: Record<string, Price[]> = Object.fromEntries(
  Object.entries({ ...ANTHROPIC, ...OPENAI }).flatMap(([models, periods]) =>
    models.split(' ').map((model) => [model, periods]),
  ),
);
