import { attributor } from '../../shared/costs/attribution.ts';
import { calendarOf } from '../../shared/costs/calendar.ts';
import { PRICES_OF } from '../../shared/costs/price-table.ts';
import { type Attribution, type CostQuery, type CostReport, NO_ATTRIBUTION } from '../../shared/costs/report.ts';
import { rowsOf, select, totalsOf } from '../../shared/costs/totals.ts';
import { Refusal } from '../../shared/refusal.ts';
import { meter } from './cap-meter.ts';
import { type CostConfig, entriesAround, type Reckoning } from './entries.ts';
import type { Ledger } from './ledger.ts';

export interface Question {
  query: CostQuery;
  /** The id of the only project that the caller may see. */
  only?: string;
}

export function keepAttribution(ledger: Ledger, attribution: Attribution): void {
  if (JSON.stringify(attribution) === JSON.stringify(ledger.note('attribution') ?? NO_ATTRIBUTION)) return;
  ledger.write(() => {
    ledger.setNote('attribution', attribution);
    ledger.revise();
  });
}

/** In this machine's zone. */
export function reckoningOf(ledger: Ledger, config: CostConfig): Reckoning {
  const attribution = ledger.note<Attribution>('attribution') ?? NO_ATTRIBUTION;
  return { ledger, config, attributor: attributor(attribution, config.costs.rules), calendar: calendarOf() };
}

export function report(local: Reckoning, { query, only }: Question, skipped: CostReport['skipped']): CostReport {
  const { idOf } = local.attributor;
  const calendar = query.time_zone ? calendarOf(query.time_zone) : local.calendar;
  const project = query.project ? idOf(query.project) : only;
  if (only && project !== only)
    throw new Refusal('FORBIDDEN', `This token reads only the costs of ${only}.`, 'Leave out the project.');
  if (query.from && query.to && query.from > query.to)
    throw new Refusal('INVALID_INPUT', `The first day, ${query.from}, is after the last, ${query.to}.`, 'Swap them.');

  return local.ledger.read(() => {
    const entries = select(entriesAround({ ...local, calendar }, query), { ...query, project });
    const caps = local.config.costs.caps.filter((cap) => !only || (cap.project && idOf(cap.project) === only));
    return {
      query: { ...query, project, time_zone: calendar.zone },
      totals: totalsOf(entries),
      rows: rowsOf(entries, query.by),
      unpriced_models: [...new Set(entries.flatMap(({ unpriced }) => unpriced ?? []))].sort(),
      prices_of: PRICES_OF,
      // The paths of transcripts name other projects.
      skipped: only ? { ...skipped, places: [] } : skipped,
      caps: caps.map((cap) => meter(local, cap)),
    };
  });
}
