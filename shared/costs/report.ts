import * as z from 'zod';
import { labelsSchema } from '../labels.ts';
import type { Statement } from './statement.ts';

export const GROUPINGS = ['day', 'month', 'project', 'model', 'session', 'label', 'source'] as const;

export const costQuery = z.object({
  by: z.enum(GROUPINGS).default('day'),
  /** Both days count, in `time_zone`. */
  from: z.iso.date().optional(),
  to: z.iso.date().optional(),
  /** This machine's, unless named. */
  time_zone: z.string().max(100).optional(),
  project: z.string().max(400).optional(),
  /** A cost must carry all of them. */
  labels: labelsSchema.default([]),
  model: z.string().max(200).optional(),
  session: z.string().max(400).optional(),
});
export type CostQuery = z.infer<typeof costQuery>;

export interface CostTotals {
  /** Without cached tokens. */
  input_tokens: number;
  output_tokens: number;
  cache_write_tokens: number;
  cache_read_tokens: number;
  /** Those of models with no price. They are in none of the amounts. */
  unpriced_tokens: number;
  /** The agents' tokens at list price, whoever pays. Null where none of them has a price. */
  cost_usd: number | null;
  /** The part of `cost_usd` that a flat-rate plan covered. */
  shadow_usd: number;
  /** The part of `cost_usd` of which it is not known whether a plan or a key paid. */
  unknown_billing_usd: number;
  /** Real money: imported bills, and metered tokens that no imported bill covers. */
  spend_usd: number;
  revenue_usd: number;
}

export interface CapMeter {
  name: string;
  period: 'day' | 'week' | 'month';
  limit_usd: number;
  used_usd: number;
  /** The period's first day. */
  since?: string;
}

export interface CostReport {
  query: CostQuery & { time_zone: string };
  totals: CostTotals;
  /** Days and months in order, the others dearest first. A cost with two labels is in the row of each. */
  rows: (CostTotals & { key: string })[];
  unpriced_models: string[];
  /** The date of the price table. */
  prices_of: string;
  /** Lines that could not be read. `places` has the first few, as file:line. */
  skipped: { count: number; places: string[] };
  caps: CapMeter[];
}

/** The kind of the `relay` event that says the ledger's figures have changed. */
export const COSTS_CHANGED = 'costs_changed';

/** A file that was imported. */
export interface CostImport {
  /** The same for the same lines. */
  id: string;
  name: string;
  kind: Statement['kind'];
  format: string;
  imported_at: string;
  lines: number;
  usd: number;
  /** The days of its first and last lines. */
  from: string;
  to: string;
  /** The first few of each, and how many there are. */
  unreadable: Statement['unreadable'];
  unreadable_count: number;
  left_out: Statement['unreadable'];
  left_out_count: number;
  /** Lines of earlier imports that told of the same charges. Missing until the import is made. */
  replaced?: { lines: number; usd: number };
}

/** Whose the agents' tokens are. The ledger keeps it, so that it can report without a relay. */
export interface Attribution {
  /** Work in or below `directory` is that project's. */
  projects: { id: string; aliases: string[]; directory: string | null; labels: string[] }[];
  sessions: { session_id: string; project: string; labels: string[] }[];
}

export const NO_ATTRIBUTION: Attribution = { projects: [], sessions: [] };
