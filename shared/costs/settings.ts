import * as z from 'zod';
import { labelsSchema } from '../labels.ts';

const withDecimals = (most: number) =>
  z
    .number()
    .nonnegative()
    .max(1e6)
    .refine((value) => Number(value.toFixed(most)) === value, `Expected at most ${most} decimals`);

const dollars = withDecimals(6);

/** US dollars for a million tokens. Tokens of a kind that has no rate are unpriced. */
const rates = z.strictObject({
  input: dollars,
  output: dollars,
  cache_read: dollars.optional(),
  /** For the vendor's default lifetime, which is five minutes at Anthropic. */
  cache_write: dollars.optional(),
  cache_write_1h: dollars.optional(),
});
export type Rates = z.infer<typeof rates>;

const price = rates.extend({
  /** The first day in UTC on which it holds. */
  from: z.iso.date().optional(),
  /** For the whole of a response whose prompt, cached or not, has more tokens than `above`. */
  long_context: rates.extend({ above: z.int().positive() }).optional(),
  /** What `batch`, `priority`, `fast` or another service tier multiplies the rates by. */
  tiers: z.record(z.string(), withDecimals(4)).optional(),
  /** US dollars for a thousand searches. */
  web_search: dollars.optional(),
});
export type Price = z.infer<typeof price>;

const cap = z.strictObject({
  name: z.string().trim().min(1).max(100),
  period: z.enum(['day', 'week', 'month']).default('month'),
  limit_usd: z.number().positive(),
  counts: z.enum(['spend_usd', 'cost_usd', 'shadow_usd']).default('spend_usd'),
  project: z.string().min(1).optional(),
  labels: labelsSchema.default([]),
  /** Percentages of the limit. */
  notify_at: z.array(z.number().positive()).max(10).default([80, 100]),
});
export type Cap = z.infer<typeof cap>;

/** Gives a project or labels to the costs that match all of its conditions. */
const rule = z.strictObject({
  directory: z
    .string()
    .regex(/^(?:[\\/]|[a-z]:[\\/])/i, 'Expected an absolute path')
    .optional(),
  model: z.string().min(1).optional(),
  source: z.string().min(1).optional(),
  project: z.string().min(1).optional(),
  labels: labelsSchema.default([]),
});
export type Rule = z.infer<typeof rule>;

export const costSettings = z
  .strictObject({
    /** By model. A list holds the prices of successive periods. */
    prices: z
      .record(
        z.string().min(1),
        z.preprocess((given) => [given].flat(), z.array(price).min(1)),
      )
      .default({}),
    caps: z
      .array(cap)
      .refine((caps) => new Set(caps.map(({ name }) => name)).size === caps.length, 'Each cap needs a name of its own')
      .default([]),
    rules: z.array(rule).default([]),
  })
  .prefault({});
export type CostSettings = z.infer<typeof costSettings>;
