import type { Attributor } from '../../shared/costs/attribution.ts';
import { type Calendar, type Days, QUARTER, utcDay } from '../../shared/costs/calendar.ts';
import { charge, type Quantities, STANDARD_TIER, type Tariff, tariffLookUp } from '../../shared/costs/prices.ts';
import { type Entry, type Figures, NONE, noFigures, sumFigures } from '../../shared/costs/totals.ts';
import { isWithin } from '../../shared/directories.ts';
import type { Billing } from '../../shared/sessions/session.ts';
import { DAY } from '../../shared/time.ts';
import type { Config } from '../setup/config.ts';
import { allCovered } from './covered.ts';
import { fromNanos, importSums } from './import-sums.ts';
import type { Ledger } from './ledger.ts';
import { allCircumstances, membersOf, responseSums, type StoredCircumstances } from './response-table.ts';

export type CostConfig = Pick<Config, 'costs' | 'billing' | 'models'>;

export interface Reckoning {
  ledger: Ledger;
  config: CostConfig;
  attributor: Attributor;
  calendar: Calendar;
}

/** Fills in what one file could not say from the rest of its session, and applies the person's settings. */
function describe(own: StoredCircumstances, ofSession: StoredCircumstances[], { config, attributor }: Reckoning) {
  const { source, model, tier } = own;
  // A subagent's file does not say who pays.
  const told = ofSession.filter(({ billing }) => billing !== 'unknown');
  const isAgreed = told.every(({ billing }) => billing === told[0]?.billing);
  const { billing, vendor } = (own.billing === 'unknown' && isAgreed && told[0]) || own;
  // An agent moves between the folders of the place where it works.
  const outermost = ofSession
    .map(({ directory }) => directory)
    .reduce((outer, next) => (next && isWithin(outer, next) ? next : outer), own.directory);
  const session = own.session || null;
  const { project, labels } = attributor.attribute({ ...own, session });
  return {
    place: { project: project ?? (outermost || null), labels, model, session, source },
    billing: config.models[model]?.billing ?? config.billing[source] ?? billing,
    vendor,
    tier,
  };
}

function describeAll(reckoning: Reckoning) {
  const sessions = Map.groupBy(allCircumstances(reckoning.ledger), ({ session, id }) => session || id).values();
  return new Map(
    sessions.flatMap((ofSession) => ofSession.map((own) => [own.id, describe(own, ofSession, reckoning)])),
  );
}

function figuresOf(used: Quantities, tariff: Tariff, billing: Billing, isOnABill: boolean): Figures {
  const { amount, priced, unpriced } = charge(used, tariff);
  return {
    input_tokens: used.input,
    output_tokens: used.output,
    cache_write_tokens: used.cache_write + used.cache_write_1h,
    cache_read_tokens: used.cache_read,
    unpriced_tokens: unpriced,
    priced_tokens: priced,
    cost_usd: amount,
    shadow_usd: billing === 'flat' ? amount : 0n,
    unknown_billing_usd: billing === 'unknown' ? amount : 0n,
    spend_usd: billing === 'metered' && !isOnABill ? amount : 0n,
    revenue_usd: 0n,
  };
}

function tokenEntries(reckoning: Reckoning, start: number, end: number): Entry[] {
  const { ledger, config, calendar } = reckoning;
  const described = describeAll(reckoning);
  const covered = Map.groupBy(allCovered(ledger), ({ vendor }) => vendor);
  const tariffsOn = tariffLookUp(config.costs.prices);

  return responseSums(ledger, start, end).flatMap((sum) => {
    const description = described.get(sum.circumstances);
    if (!description) return [];
    const { place, billing, vendor, tier } = description;
    const { above, usual, long } = tariffsOn(place.model, tier, sum.at);
    const bills = covered.get(vendor) ?? [];
    const isInside = (time: number) => sum.at < time && time < sum.at + QUARTER;
    const isUniform = sum.largest_prompt <= above && !bills.some(({ start, end }) => isInside(start) || isInside(end));
    const figures = sumFigures(
      (isUniform ? [sum] : membersOf(ledger, sum)).map((used) => {
        const isOnABill = bills.some(({ start, end }) => start <= used.at && used.at < end);
        return figuresOf(used, used.largest_prompt > above ? long : usual, billing, isOnABill);
      }),
    );
    const name = (place.model || NONE) + (tier === STANDARD_TIER ? '' : ` (${tier})`);
    return { ...place, day: calendar.dayOf(sum.at), figures, unpriced: figures.unpriced_tokens ? name : undefined };
  });
}

function importedEntries({ ledger, attributor, calendar }: Reckoning, start: number, end: number): Entry[] {
  return importSums(ledger, utcDay(start), utcDay(end)).map(({ kind, at, vendor, item, nano_usd, ...own }) => {
    const origin = { source: vendor, model: item, session: null };
    return {
      ...origin,
      ...attributor.attribute({ ...origin, ...own, directory: null }),
      // A day without a time is that day in every zone.
      day: at.includes('T') ? calendar.dayOf(Date.parse(at)) : at,
      figures: { ...noFigures(), [kind === 'revenue' ? 'revenue_usd' : 'spend_usd']: fromNanos(BigInt(nano_usd)) },
    };
  });
}

/** Everything on those days, and some of what is just outside them. */
export function entriesAround(reckoning: Reckoning, { from, to }: Days): Entry[] {
  const start = from ? Date.parse(from) - DAY : 0;
  const end = Math.min(to ? Date.parse(to) + 2 * DAY : Infinity, Date.UTC(9999, 0));
  return [...tokenEntries(reckoning, start, end), ...importedEntries(reckoning, start, end)];
}
