import { amountText } from '../../shared/amount.ts';
import type { CostReport, CostTotals } from '../../shared/costs/report.ts';
import type { Unit } from '../../shared/deck/view.ts';
import { visible } from '../../shared/text.ts';
import { percent } from '../../shared/ui/format.ts';
import type { AgentHome } from '../costs/transcript-files.ts';
import { table } from './output.ts';

export const dollars = (usd: number) => amountText(usd, 'usd');

type Column = [title: string, field: keyof CostTotals, unit: Unit];

const USUAL_COLUMNS: Column[] = [
  ['INPUT', 'input_tokens', 'count'],
  ['OUTPUT', 'output_tokens', 'count'],
  ['CACHE WRITE', 'cache_write_tokens', 'count'],
  ['CACHE READ', 'cache_read_tokens', 'count'],
  ['LIST PRICE', 'cost_usd', 'usd'],
];

/** Each is shown only where it has a figure. */
const FURTHER_COLUMNS: Column[] = [
  ['UNPRICED TOKENS', 'unpriced_tokens', 'count'],
  ['SHADOW', 'shadow_usd', 'usd'],
  ['UNKNOWN BILLING', 'unknown_billing_usd', 'usd'],
  ['SPEND', 'spend_usd', 'usd'],
  ['REVENUE', 'revenue_usd', 'usd'],
];

function costTable({ query, rows, totals }: CostReport): string {
  const all = [...rows, { ...totals, key: 'Total' }];
  const columns = [...USUAL_COLUMNS, ...FURTHER_COLUMNS.filter(([, field]) => rows.some((row) => row[field]))];
  const figures = columns.map(([title, field, unit]) => {
    const cells = [title, ...all.map((row) => amountText(row[field], unit))];
    const width = cells.reduce((widest, { length }) => Math.max(widest, length), 0);
    return cells.map((cell) => cell.padStart(width));
  });
  const keys = table([query.by.toUpperCase(), ...all.map(({ key }) => key)].map((key) => [key, '|'])).split('\n');
  return keys.map((key, row) => key.slice(0, -1) + figures.map((column) => column[row]).join('  ')).join('\n');
}

export function caveats({ unpriced_models, skipped }: CostReport, config: string): string[] {
  const more = skipped.count > skipped.places.length ? ', …' : '';
  return [
    unpriced_models.length &&
      `No price is known for ${unpriced_models.join(', ')}. Add one under costs.prices in ${config}.`,
    skipped.count && `Unreadable, and left out (${skipped.count}): ${skipped.places.join(', ')}${more}`,
  ].flatMap((caveat) => caveat || []);
}

export function describeCosts(made: CostReport, homes: AgentHome[], config: string): string {
  const { rows, caps, totals, query, prices_of } = made;
  const meters = caps.map(({ name, period, used_usd, limit_usd }) => [
    '',
    name,
    `${dollars(used_usd)} of ${dollars(limit_usd)} a ${period}`,
    percent(used_usd / limit_usd),
  ]);
  const notes = [
    `Days in ${query.time_zone}. List prices of ${prices_of}.`,
    totals.shadow_usd && 'Shadow is what a flat-rate plan covered. It is not spend.',
    totals.unknown_billing_usd && `Where billing is unknown, say who pays under "billing" in ${config}.`,
    ...caveats(made, config),
  ];
  return [
    rows.length ? costTable(made) : `No costs found. Looked in: ${homes.map(({ folder }) => folder).join(', ')}`,
    meters.length && `Caps:\n${table(meters)}`,
    visible(notes.filter(Boolean).join('\n')),
  ]
    .filter(Boolean)
    .join('\n\n');
}
