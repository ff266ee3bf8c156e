import type { PerUserCost } from '../../../shared/costs/per-user.ts';
import type { Stat, Widget } from '../../../shared/deck/view.ts';
import { percent, sentenceCase } from '../../../shared/ui/format.ts';

const dollars = (label: string, value: number, more?: Partial<Stat>): Stat => ({ label, value, unit: 'usd', ...more });

function marginStats({ usd, share, total_usd, break_even_users: even }: NonNullable<PerUserCost['margin']>): Stat[] {
  const tone = usd < 0 ? 'bad' : 'good';
  const note = `${percent(share)} of the price${even === null ? '. No number of users breaks even' : ''}`;
  const breakEven: Stat[] = even ? [{ label: 'Users to break even', value: even, unit: 'count' }] : [];
  return [dollars('Per user', usd, { tone, note }), dollars('All users', total_usd, { tone }), ...breakEven];
}

export function perUserWidgets({ cost_usd, total_cost_usd, savings, breakdown, margin }: PerUserCost): Widget[] {
  const costs = [
    dollars('Per user', cost_usd),
    dollars('All users', total_cost_usd),
    dollars('Saved by the cache', savings.cache, { note: 'Per user' }),
    dollars('Saved by batches', savings.batch, { note: 'Per user' }),
  ];
  const points = Object.entries(breakdown).map(([part, usd]) => ({ label: sentenceCase(part), values: [usd] }));
  const margins: Widget[] = margin ? [{ kind: 'stats', title: 'Margin a month', stats: marginStats(margin) }] : [];
  return [
    { kind: 'stats', title: 'Cost a month', stats: costs },
    ...margins,
    { kind: 'bars', title: "What a user's cost is made of", unit: 'usd', series: ['A month'], points },
  ];
}
