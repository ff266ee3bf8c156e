import type { Attributor } from '../../shared/costs/attribution.ts';
import { type Calendar, type Days, QUARTER, utcDay } from '../../shared/costs/calendar.ts';
import {
  charge,
  longContextThresholds,
  priceOf,
  type Quantities,
  STANDARD_TIER,
  type Tariff,
  TOKEN_KINDS,
  tariffOf,
} from '../../shared/costs/prices.ts';
import { type Entry, NONE, noFigures } from '../../shared/costs/totals.ts';
import { isWithin } from '../../shared/directories.ts';
import { DAY } from '../../shared/time.ts';
import type { Config } from '../setup/config.ts';
import { type Covered, coveredSpans, fromNanos, importSums } from './import-sums.ts';
import type { Ledger } from './ledger.ts';
import type { StoredCircumstances } from './response-table.ts';

export type CostConfig = Pick<Config, 'costs' | 'billing' | 'models'>;

export interface Reckoning {
  ledger: Ledger;
  config: CostConfig;
  attributor: Attributor;
  calendar: Calendar;
}

/** Responses that have the same price, are on the same bill, and fall on the same day in every zone. */
interface Group extends Quantities {
  circumstances: number;
  at: number;
  /** The largest prompt. All are on the same side of every long-context threshold. */
  prompt: number;
  /** How many of those thresholds they exceed. */
  size: number;
}

function groupsOf({ ledger, config }: Reckoning, covered: Covered[], start: number, end: number): Group[] {
  const prompt = '(input + cache_read + cache_write + cache_write_1h)';
  const countOf = (tests: string[]) => tests.map((test) => `(${test})`).join(' + ') || 'NULL';
  const size = countOf(longContextThresholds(config.costs.prices).map((tokens) => `${prompt} > ${tokens}`));
  const midQuarterEnds = new Set(covered.flatMap(({ end }) => (end % QUARTER ? end : [])));
  const coversEnded = countOf([...midQuarterEnds].map((time) => `at >= ${time}`));
  const sums = [...TOKEN_KINDS, 'web_searches'].map((name) => `'${name}', sum(${name})`);
  return ledger.docs<Group>(
    `SELECT json_object('circumstances', circumstances, 'at', min(at), 'prompt', max(${prompt}), 'size', ${size}, ${sums}) AS doc
     FROM responses WHERE at BETWEEN ? AND ? GROUP BY circumstances, at / ${QUARTER}, ${size}, ${coversEnded}`,
    start,
    end,
  );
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
  const all = reckoning.ledger.docs<StoredCircumstances & { id: number }>(
    `SELECT json_set(doc, '$.id', id) AS doc FROM circumstances`,
  );
  const sessions = Map.groupBy(all, ({ session, id }) => session || id).values();
  return new Map(
    sessions.flatMap((ofSession) => ofSession.map((own) => [own.id, describe(own, ofSession, reckoning)])),
  );
}

function tokenEntries(reckoning: Reckoning, start: number, end: number): Entry[] {
  const { ledger, config, calendar } = reckoning;
  const described = describeAll(reckoning);
  const covered = coveredSpans(ledger);
  const tariffs = new Map<string, Tariff>();

  return groupsOf(reckoning, covered, start, end).flatMap((group) => {
    const description = described.get(group.circumstances);
    if (!description) return [];
    const { place, billing, vendor, tier } = description;
    const day = utcDay(group.at);
    const key = [day, group.size, tier, place.model].join(' ');
    const tariff = tariffs.get(key) ?? tariffOf(priceOf(place.model, config.costs.prices, day), tier, group.prompt);
    tariffs.set(key, tariff);
    const { amount, priced, unpriced } = charge(group, tariff);
    const isOnABill = covered.some((span) => span.vendor === vendor && span.start <= group.at && group.at < span.end);
    const figures = {
      input_tokens: group.input,
      output_tokens: group.output,
      cache_write_tokens: group.cache_write + group.cache_write_1h,
      cache_read_tokens: group.cache_read,
      unpriced_tokens: unpriced,
      priced_tokens: priced,
      cost_usd: amount,
      shadow_usd: billing === 'flat' ? amount : 0n,
      unknown_billing_usd: billing === 'unknown' ? amount : 0n,
      spend_usd: billing === 'metered' && !isOnABill ? amount : 0n,
      revenue_usd: 0n,
    };
    const name = (place.model || NONE) + (tier === STANDARD_TIER ? '' : ` (${tier})`);
    return { ...place, day: calendar.dayOf(group.at), figures, unpriced: unpriced ? name : undefined };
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
