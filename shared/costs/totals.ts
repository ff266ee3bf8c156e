import type { Days } from './calendar.ts';
import { type Money, toUsd } from './money.ts';
import { isModel } from './prices.ts';
import type { CostQuery, CostReport, CostTotals } from './report.ts';

/** The key of the row for costs that have no project, session or label. */
export const NONE = '(none)';

const COUNTS = [
  'input_tokens',
  'output_tokens',
  'cache_write_tokens',
  'cache_read_tokens',
  'unpriced_tokens',
  'priced_tokens',
] as const;
const AMOUNTS = ['cost_usd', 'shadow_usd', 'unknown_billing_usd', 'spend_usd', 'revenue_usd'] as const;

export type Figures = Record<(typeof COUNTS)[number], number> & Record<(typeof AMOUNTS)[number], Money>;

export const noFigures = (): Figures => ({
  input_tokens: 0,
  output_tokens: 0,
  cache_write_tokens: 0,
  cache_read_tokens: 0,
  unpriced_tokens: 0,
  priced_tokens: 0,
  cost_usd: 0n,
  shadow_usd: 0n,
  unknown_billing_usd: 0n,
  spend_usd: 0n,
  revenue_usd: 0n,
});

/** Priced and attributed costs that no query tells apart. */
export interface Entry {
  day: string;
  project: string | null;
  labels: string[];
  /** Or the item on a bill. */
  model: string;
  session: string | null;
  source: string;
  figures: Figures;
  /** Names what has no price, where some of its tokens have none. */
  unpriced?: string;
}

export type Filter = Days & Pick<CostQuery, 'project' | 'labels' | 'model' | 'session'>;

function sumFigures(parts: Figures[]): Figures {
  const total = noFigures();
  for (const figures of parts) {
    for (const name of COUNTS) total[name] += figures[name];
    for (const name of AMOUNTS) total[name] += figures[name];
  }
  return total;
}

export function totalsOf(entries: Entry[]): CostTotals {
  const { priced_tokens, ...total } = sumFigures(entries.map(({ figures }) => figures));
  return {
    ...total,
    cost_usd: total.unpriced_tokens && !priced_tokens ? null : toUsd(total.cost_usd),
    shadow_usd: toUsd(total.shadow_usd),
    unknown_billing_usd: toUsd(total.unknown_billing_usd),
    spend_usd: toUsd(total.spend_usd),
    revenue_usd: toUsd(total.revenue_usd),
  };
}

export function select(entries: Entry[], { from, to, project, labels, model, session }: Filter): Entry[] {
  return entries.filter(
    (entry) =>
      (!from || entry.day >= from) &&
      (!to || entry.day <= to) &&
      (project === undefined || (entry.project ?? NONE) === project) &&
      (!model || isModel(entry.model, model)) &&
      (!session || (entry.session ?? NONE) === session) &&
      labels.every((label) => entry.labels.includes(label)),
  );
}

function keysOf(entry: Entry, by: CostQuery['by']): string[] {
  if (by === 'label') return entry.labels.length ? entry.labels : [NONE];
  return [by === 'month' ? entry.day.slice(0, 7) : entry[by] || NONE];
}

export function rowsOf(entries: Entry[], by: CostQuery['by']): CostReport['rows'] {
  const keyed = entries.flatMap((entry) => keysOf(entry, by).map((key) => ({ key, entry })));
  const rows = [...Map.groupBy(keyed, ({ key }) => key)]
    .map(([key, members]) => ({ key, ...totalsOf(members.map(({ entry }) => entry)) }))
    .sort((a, b) => (a.key < b.key ? -1 : 1));
  const size = (row: CostTotals) =>
    Math.max(row.cost_usd ?? 0, row.spend_usd + row.shadow_usd + row.unknown_billing_usd);
  return by === 'day' || by === 'month' ? rows : rows.sort((a, b) => size(b) - size(a));
}
