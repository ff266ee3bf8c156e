import { periodAround } from '../../shared/costs/calendar.ts';
import type { CapMeter } from '../../shared/costs/report.ts';
import type { Cap } from '../../shared/costs/settings.ts';
import { select, totalsOf } from '../../shared/costs/totals.ts';
import { entriesAround, type Reckoning } from './entries.ts';

export function meter(reckoning: Reckoning, cap: Cap): CapMeter {
  const { name, period, limit_usd, labels } = cap;
  const days = periodAround(reckoning.calendar.dayOf(Date.now()), period);
  const project = cap.project && reckoning.attributor.idOf(cap.project);
  const totals = totalsOf(select(entriesAround(reckoning, days), { ...days, project, labels }));
  return { name, period, limit_usd, used_usd: totals[cap.counts] ?? 0, since: days.from };
}
