import { type PerUserCost, perUserCost, perUserInput } from '../../shared/costs/per-user.ts';
import { priceOf } from '../../shared/costs/prices.ts';
import { parse } from '../../shared/parse.ts';
import { Refusal } from '../../shared/refusal.ts';
import { percent } from '../../shared/ui/format.ts';
import { loadConfig } from '../setup/config.ts';
import { dollars } from './costs-text.ts';
import { answer, type Common, table } from './output.ts';

const snakeCase = (name: string) => name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);

function describe({ cost_usd, breakdown, savings, total_cost_usd, margin, notes }: PerUserCost, users: number): string {
  const rows = [
    ['One user, a month', dollars(cost_usd)],
    ...Object.entries(breakdown).map(([part, usd]) => [`- ${part.replace('_', ' ')}`, dollars(usd)]),
    ['The cache saves', dollars(savings.cache)],
    ['Batches save', dollars(savings.batch)],
    [`All ${users} users`, dollars(total_cost_usd)],
  ];
  if (margin) {
    rows.push(['Margin on one user', `${dollars(margin.usd)} (${percent(margin.share)})`]);
    rows.push(['Users to break even', `${margin.break_even_users ?? 'never'}`]);
  }
  return [table(rows), ...notes].join('\n');
}

export function perUser(common: Common, model: string, flags: Record<string, string>): void {
  const given = Object.entries(flags).map(([name, value]) => [snakeCase(name), Number(value)]);
  const use = parse(perUserInput, Object.fromEntries(given), 'See "costs per-user --help".');
  const price = priceOf(model, loadConfig(common.paths).costs.prices);
  if (!price)
    throw new Refusal(
      'UNPRICED',
      `No price is known for ${model}.`,
      `Add one under costs.prices in ${common.paths.config}.`,
    );
  const cost = perUserCost(use, price);
  answer(common, { model, ...use, ...cost }, describe(cost, use.users));
}
