import * as z from 'zod';
import { labelsSchema } from '../labels.ts';

export const STATEMENT_KINDS = ['cloud', 'api', 'revenue'] as const;
export const DATE_ORDERS = ['dmy', 'mdy', 'ymd'] as const;
export const DECIMAL_MARKS = ['point', 'comma'] as const;

export const MAX_STATEMENT_BYTES = 200_000_000;
/** The relay's own thread parses a request's body, so larger files are left to the command. */
export const MAX_UPLOAD_BYTES = 16 * 1024 * 1024;
export const MAX_STATEMENT_ROWS = 500_000;

const name = z.string().trim().min(1).max(200);
const currency = z
  .string()
  .trim()
  .toUpperCase()
  .regex(/^[A-Z]{3}$/, 'Expected a currency code, such as EUR');

export const statementOptions = z.strictObject({
  /** What a plain table of dates and amounts holds. A vendor's export says so itself. */
  kind: z.enum(STATEMENT_KINDS).optional(),
  vendor: name.toLowerCase().optional(),
  /** For the lines that name none. */
  project: name.optional(),
  /** Added to every line. */
  labels: labelsSchema.default([]),
  /** Lines of different accounts never replace each other. */
  account: name.optional(),
  date_order: z.enum(DATE_ORDERS).optional(),
  decimal: z.enum(DECIMAL_MARKS).optional(),
  /** Of the amounts that name none. */
  currency: currency.optional(),
  /** US dollars for one unit of each other currency. */
  rates: z.record(currency, z.number().positive().max(1e6)).default({}),
});
export type StatementOptions = z.infer<typeof statementOptions>;

/** One line of a bill or of a revenue export. */
export interface StatementLine {
  /**
   * What was charged and when, without the amount. An import replaces all earlier lines in each slot that it has,
   * because a restated bill may tell the same charge in fewer rows.
   */
  slot: string;
  /** Whose lines a file lists in full, so that one which it no longer has was dropped. Null where it may be a selection. */
  account: string | null;
  kind: (typeof STATEMENT_KINDS)[number];
  /** An ISO day where the file has only a day, else an ISO time in UTC. */
  at: string;
  /** The end of the period that it is for, in ms. */
  until: number;
  /** In lower case, such as `aws`, `anthropic` or `openai`. */
  vendor: string;
  /** The service, model or product. */
  item: string;
  /** A credit or a refund is negative. */
  usd: number;
  project: string | null;
  labels: string[];
}

export interface Statement {
  kind: StatementLine['kind'];
  /** What the file was taken for, such as "FOCUS bill". */
  format: string;
  lines: StatementLine[];
  unreadable: { line: number; reason: string }[];
  /** Rows that are rightly not counted, such as totals and failed payments. */
  left_out: { line: number; reason: string }[];
}
