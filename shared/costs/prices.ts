import { lookUp } from '../parse.ts';
import { DAY } from '../time.ts';
import { utcDay } from './calendar.ts';
import { type Money, scaled } from './money.ts';
import { PRICE_TABLE, PRICES_OF } from './price-table.ts';
import type { CostSettings, Price } from './settings.ts';

type Overrides = CostSettings['prices'];

export const TOKEN_KINDS = ['input', 'output', 'cache_read', 'cache_write', 'cache_write_1h'] as const;
export const QUANTITIES = [...TOKEN_KINDS, 'web_searches'] as const;
export const STANDARD_TIER = 'standard';

/** No token is of two kinds. */
export type Quantities = Record<(typeof QUANTITIES)[number], number>;

/** The model's own name, without what a cloud, a gateway or a snapshot adds to it. */
export function plainModel(model: string): string {
  // us.anthropic.claude-haiku-4-5-20251001-v1:0, claude-opus-4-5@20251101, openai/gpt-5-2025-08-07, claude-opus-4-6[1m]
  return model
    .toLowerCase()
    .replace(/^(?:[\w-]+\.)?(?:anthropic|openai)[./]/, '')
    .replace(/(?:[-@]\d{4}-?\d\d-?\d\d)?(?:-latest|-v\d(?::\d)?)?(?:\[1m\])?$/, '');
}

/** Whether a person's `name` means this model, in full or plain, in any case. */
export const isModel = (model: string, name: string) =>
  [model.toLowerCase(), plainModel(model)].includes(name.toLowerCase());

function inForce(periods: Price[] | undefined, day: string): Price | undefined {
  const start = ({ from = '' }: Price) => from;
  const begun = periods?.filter((period) => start(period) <= day);
  return begun?.reduce<Price | undefined>((last, next) => (last && start(last) > start(next) ? last : next), undefined);
}

/** A model's price on a day in UTC, by default today. Undefined when it has none: a similar name is never tried. */
export function priceOf(model: string, overrides: Overrides = {}, day = utcDay(Date.now())) {
  const plain = plainModel(model);
  const candidates = [lookUp(overrides, model), lookUp(overrides, plain), lookUp(PRICE_TABLE, plain)];
  return candidates.map((periods) => inForce(periods, day)).find(Boolean);
}

export interface PriceList {
  prices_of: string;
  /** Today's. */
  prices: Record<string, Price>;
}

export function priceList(overrides: Overrides): PriceList {
  const entries = Object.keys({ ...PRICE_TABLE, ...overrides }).flatMap((model) => {
    const price = priceOf(model, overrides);
    return price ? [[model, price] satisfies [string, Price]] : [];
  });
  return { prices_of: PRICES_OF, prices: Object.fromEntries(entries) };
}

/** What one of each quantity costs. A quantity that is missing has no price. */
export type Tariff = Partial<Record<keyof Quantities, Money>>;

/** `tier` may join several, as in `fast+us`. */
export function tariffOf(price: Price | undefined, tier: string, promptTokens: number): Tariff {
  const factorOf = (name: string) => (name === STANDARD_TIER ? 1 : (lookUp(price?.tiers ?? {}, name) ?? NaN));
  const factor = tier.split('+').reduce((product, name) => product * factorOf(name), 1);
  if (!price || Number.isNaN(factor)) return {};
  const rates = price.long_context && promptTokens > price.long_context.above ? price.long_context : price;
  // Six decimals of a rate, four of a factor and six of "per million" make up Money's sixteen.
  const tariff: Tariff =
    price.web_search === undefined ? {} : { web_searches: scaled(price.web_search, 6) * 10n ** 7n };
  for (const kind of TOKEN_KINDS) {
    const rate = rates[kind];
    if (rate !== undefined) tariff[kind] = scaled(rate, 6) * scaled(factor, 4);
  }
  return tariff;
}

/** Gives a function that finds the tariffs at a time, for prompts up to `above` tokens and beyond, and remembers them. */
export function tariffLookUp(overrides: Overrides) {
  const found = new Map<string, { above: number; usual: Tariff; long: Tariff }>();
  return (model: string, tier: string, time: number) => {
    const key = `${Math.floor(time / DAY)}\n${tier}\n${model}`;
    let tariffs = found.get(key);
    if (!tariffs) {
      const price = priceOf(model, overrides, utcDay(time));
      const above = price?.long_context?.above ?? Infinity;
      tariffs = { above, usual: tariffOf(price, tier, 0), long: tariffOf(price, tier, Infinity) };
      found.set(key, tariffs);
    }
    return tariffs;
  };
}

export function charge(used: Quantities, tariff: Tariff): { amount: Money; priced: number; unpriced: number } {
  const result = { amount: BigInt(used.web_searches) * (tariff.web_searches ?? 0n), priced: 0, unpriced: 0 };
  for (const kind of TOKEN_KINDS) {
    const each = tariff[kind];
    result[each === undefined ? 'unpriced' : 'priced'] += used[kind];
    result.amount += BigInt(used[kind]) * (each ?? 0n);
  }
  return result;
}
