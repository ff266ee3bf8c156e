import { amountText } from '../../shared/amount.ts';
import { meter } from './cap-meter.ts';
import type { Reckoning } from './entries.ts';
import type { Ledger } from './ledger.ts';

export interface Alert {
  title: string;
  body: string;
}

const AMOUNT_WORDS = { spend_usd: 'spend', cost_usd: 'tokens at list price', shadow_usd: 'shadow cost' };

/** For each cap, the highest threshold that it has reached since it was last asked. Each is given once in a period. */
export function takeAlerts(reckoning: Reckoning): Alert[] {
  return reckoning.config.costs.caps.flatMap((cap) => {
    const { name, period, limit_usd, used_usd, since } = meter(reckoning, cap);
    // The addend absorbs binary fractions.
    const reached = Math.max(0, ...cap.notify_at.filter((percent) => (used_usd / limit_usd) * 100 + 1e-9 >= percent));
    if (!isNews(reckoning.ledger, name, JSON.stringify([period, since, limit_usd]), reached)) return [];
    return {
      title: `The cap "${name}" has reached ${reached}%`,
      body: `${amountText(used_usd, 'usd')} of ${amountText(limit_usd, 'usd')} in ${AMOUNT_WORDS[cap.counts]} since ${since}.`,
    };
  });
}

/** `round` differs in a new period, and when the limit is changed. */
function isNews(ledger: Ledger, name: string, round: string, percent: number): boolean {
  const told = ledger.note<{ round: string; percent: number }>(`cap:${name}`);
  if (percent <= (told?.round === round ? told.percent : 0)) return false;
  ledger.write(() => ledger.setNote(`cap:${name}`, { round, percent }));
  return true;
}
