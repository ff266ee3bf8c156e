import { visible } from '../text.ts';
import { toCsv } from './csv.ts';
import type { CostReport } from './report.ts';

const COLUMNS = [
  'input_tokens',
  'output_tokens',
  'cache_write_tokens',
  'cache_read_tokens',
  'unpriced_tokens',
  'cost_usd',
  'shadow_usd',
  'unknown_billing_usd',
  'spend_usd',
  'revenue_usd',
] as const;

/** There is no row of totals, which a spreadsheet's own sum would count again. */
export function reportCsv({ query, rows }: CostReport): string {
  return toCsv([
    [query.by, ...COLUMNS],
    ...rows.map((row) => [visible(row.key), ...COLUMNS.map((name) => row[name] ?? 'unpriced')]),
  ]);
}
