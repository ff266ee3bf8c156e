import type { Attributor } from '../../shared/costs/attribution.ts';
import { type Calendar, type Days, QUARTER, utcDay } from '../../shared/costs/calendar.ts';
import {
  charge,
  QUANTITIES,
  type Quantities,
  STANDARD_TIER,
  type Tariff,
  tariffLookUp,
} from '../../shared/costs/prices.ts';
import { remembered } from '../../shared/costs/remembered.ts';
import { type Entry, type Figures, NONE, noFigures } from '../../shared/costs/totals.ts';
import { isWithin } from '../../shared/directories.ts';
import type { Billing } from '../../shared/sessions/session.ts';
import { DAY } from '../../shared/time.ts';
import type { Config } from '../setup/config.ts';
import { allCovered } from './covered.ts';
import { fromNanos, importSums } from './import-sums.ts';
import type { Ledger } from './ledger.ts';
import { allCircumstances, partsOf, responseSums, type StoredCircumstances } from './response-table.ts';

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

/** Gives a function that describes the circumstances with an id. Most reports need only a few of them. */
function describer(reckoning: Reckoning) {
  const all = allCircumstances(reckoning.ledger);
  const byId = new Map(all.map((own) => [own.id, own]));
  const bySession = Map.groupBy(all, ({ session }) => session);
  return remembered((id: number) => {
    const own = byId.get(id);
    return own && describe(own, (own.session && bySession.get(own.session)) || [own], reckoning);
  });
}

function figuresOf({ used, tariff, isOnABill }: Lot, billing: Billing): Figures {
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

/** Responses of the same circumstances that are priced and dated alike. */
interface Lot {
  day: string;
  tariff: Tariff;
  isOnABill: boolean;
  used: Quantities;
}

function addTo(lots: Lot[], next: Lot): void {
  const { day, tariff, isOnABill } = next;
  const lot = lots.findLast((lot) => lot.day === day && lot.tariff === tariff && lot.isOnABill === isOnABill);
  if (!lot) lots.push(next);
  else for (const name of QUANTITIES) lot.used[name] += next.used[name];
}

function tokenEntries(reckoning: Reckoning, start: number, end: number): Entry[] {
  const { ledger, config, calendar } = reckoning;
  const descriptionOf = describer(reckoning);
  const covered = Map.groupBy(allCovered(ledger), ({ vendor }) => vendor);
  const tariffsOn = tariffLookUp(config.costs.prices);

  return [...Map.groupBy(responseSums(ledger, start, end), (sum) => sum.circumstances)].flatMap(([id, sums]) => {
    const description = descriptionOf(id);
    if (!description) return [];
    const { place, billing, vendor, tier } = description;
    const bills = covered.get(vendor) ?? [];
    const edges = bills.flatMap(({ start, end }) => [start, end]);
    const lots: Lot[] = [];
    for (const sum of sums) {
      const { above, usual, long } = tariffsOn(place.model, tier, sum.at);
      const edgesInside = edges.filter((time) => sum.at < time && time < sum.at + QUARTER);
      const isUniform = sum.largest_prompt <= above && !edgesInside.length;
      for (const used of isUniform ? [sum] : partsOf(ledger, sum, above, edgesInside)) {
        const isOnABill = bills.some(({ start, end }) => start <= used.at && used.at < end);
        const tariff = used.largest_prompt > above ? long : usual;
        addTo(lots, { day: calendar.dayOf(used.at), tariff, isOnABill, used });
      }
    }
    const name = (place.model || NONE) + (tier === STANDARD_TIER ? '' : ` (${tier})`);
    return lots.map((lot) => {
      const figures = figuresOf(lot, billing);
      return { ...place, day: lot.day, figures, unpriced: figures.unpriced_tokens ? name : undefined };
    });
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
