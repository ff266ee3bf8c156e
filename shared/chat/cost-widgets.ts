import type { CostReport, CostTotals } from '../costs/report.ts';
import type { Amount, Stat, Widget } from '../deck/view.ts';
import { DAY, iso } from '../time.ts';

const MOST_BARS = 12;
const MOST_ROWS = 200;
/** Past this, the quiet days between two costs are left out. */
const MOST_POINTS = 800;

/** Three kinds of money that are never added up, as only the first has surely been paid. */
const AMOUNTS = [
  { field: 'spend_usd', name: 'Real spend', note: 'Bills and metered tokens' },
  { field: 'shadow_usd', name: 'Shadow cost', note: "A plan's tokens, at list price" },
  { field: 'unknown_billing_usd', name: 'Billing unknown', note: 'Tokens at list price' },
] as const;
const REVENUE = { field: 'revenue_usd', name: 'Revenue', note: 'Imported' } as const;

type Kind = (typeof AMOUNTS)[number] | typeof REVENUE;

const tokensOf = (totals: CostTotals) =>
  totals.input_tokens + totals.output_tokens + totals.cache_write_tokens + totals.cache_read_tokens;

const amountOf = (totals: CostTotals, { field }: Kind): Amount =>
  totals.cost_usd === null && totals.unpriced_tokens && !totals[field] && field !== 'revenue_usd'
    ? null
    : totals[field];

export function capStats({ caps }: Pick<CostReport, 'caps'>): Stat[] {
  return caps.map(({ name, period, limit_usd: cap, used_usd: value }) => ({
    ...{ label: name, value, cap, unit: 'usd', note: `This ${period}` },
    tone: value >= cap ? 'bad' : value >= cap * 0.8 ? 'warning' : 'neutral',
  }));
}

export function amountStats({ totals }: Pick<CostReport, 'totals'>): Stat[] {
  const [spend, shadow, unknown] = AMOUNTS;
  const kinds = [spend, shadow, ...[unknown, REVENUE].filter(({ field }) => totals[field])];
  return kinds.map((kind) => ({ label: kind.name, value: amountOf(totals, kind), unit: 'usd', note: kind.note }));
}

function tokenStats({ totals, unpriced_models }: CostReport): Stat[] {
  const all: Stat = { label: 'Tokens', value: tokensOf(totals), unit: 'tokens', note: 'Cached ones included' };
  if (!totals.unpriced_tokens) return [all];
  const note = unpriced_models.join(', ');
  return [all, { label: 'Unpriced tokens', value: totals.unpriced_tokens, unit: 'tokens', note, tone: 'warning' }];
}

/** Every day or month of the range, so that a quiet one takes its place on the axis. */
function calendar({ query, rows }: CostReport): string[] {
  const keys = rows.map(({ key }) => key);
  const first = Date.parse(query.from ?? keys[0] ?? '');
  const last = Date.parse(query.to ?? keys.at(-1) ?? '');
  const length = query.by === 'day' ? 'YYYY-MM-DD'.length : 'YYYY-MM'.length;
  const all = new Set<string>();
  for (let day = first; day <= last && all.size <= MOST_POINTS; day += DAY) all.add(iso(day).slice(0, length));
  return all.size > MOST_POINTS ? keys : [...all];
}

function chart(report: CostReport, kinds: Kind[]): Widget {
  const { query, rows } = report;
  const byKey = new Map(rows.map((row) => [row.key, row]));
  const point = (label: string) => {
    const row = byKey.get(label);
    return { label, values: kinds.map((kind) => (row ? amountOf(row, kind) : 0)) };
  };
  const common = { unit: 'usd', series: kinds.map(({ name }) => name) } as const;
  if (query.by === 'day' || query.by === 'month') {
    return { ...common, kind: 'time_series', title: `Cost by ${query.by}`, points: calendar(report).map(point) };
  }
  const title = rows.length > MOST_BARS ? `The ${MOST_BARS} dearest, by ${query.by}` : `Cost by ${query.by}`;
  return { ...common, kind: 'bars', title, points: rows.slice(0, MOST_BARS).map(({ key }) => point(key)) };
}

function table({ query, rows }: CostReport, kinds: Kind[]): Widget {
  const isDated = query.by === 'day' || query.by === 'month';
  return {
    kind: 'table',
    title: query.by === 'label' ? 'Details. A cost with two labels is in both rows' : 'Details',
    columns: [
      { title: query.by.replace(/^./, (first) => first.toUpperCase()) },
      ...['Input', 'Output', 'Cache write', 'Cache read'].map((title) => ({ title, unit: 'tokens' as const })),
      ...kinds.map(({ name }) => ({ title: name, unit: 'usd' as const })),
    ],
    rows: (isDated ? rows.toReversed() : rows).slice(0, MOST_ROWS).map((row) => ({
      id: row.key,
      cells: [
        ...[row.key, row.input_tokens, row.output_tokens, row.cache_write_tokens, row.cache_read_tokens],
        ...kinds.map((kind) => amountOf(row, kind)),
      ],
    })),
    total: rows.length,
    empty: 'Nothing was used or billed in this range.',
  };
}

/** Every figure is the report's own. Nothing is worked out again here but the sum of its tokens. */
export function costWidgets(report: CostReport): Widget[] {
  const inUse = (kind: Kind) => report.rows.some((row) => row[kind.field]);
  const kinds: Kind[] = AMOUNTS.some(inUse) ? AMOUNTS.filter(inUse) : [AMOUNTS[0]];
  const totals: Widget = { kind: 'stats', title: 'Totals', stats: [...amountStats(report), ...tokenStats(report)] };
  const caps: Widget = { kind: 'stats', title: 'Caps', stats: capStats(report) };
  return [
    totals,
    ...(report.rows.length ? [chart(report, kinds)] : []),
    ...(report.caps.length ? [caps] : []),
    table(report, inUse(REVENUE) ? [...kinds, REVENUE] : kinds),
  ];
}
