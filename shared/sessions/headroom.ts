import type { NewEvent } from '../events.ts';
import type { Changes } from '../state.ts';
import { after, MINUTE } from '../time.ts';
import { payerOf } from './cooldown.ts';
import type { Report } from './observe.ts';
import type { Session } from './session.ts';

export const WARN_AT = [0.95, 0.8] as const;
/** Vendors give one window's reset with a little drift. */
const SAME_RESET = 5 * MINUTE;

/** One of a plan's usage limits. */
export interface UsageWindow {
  /** Such as "5-hour" or "weekly". */
  name: string;
  /** From 0 to 1. */
  used: number;
  resets_at: string | null;
}

/** The latest reading of one limit on one account. */
export interface Meter extends UsageWindow {
  payer: string;
  source: string;
  read_at: string;
}

export function currentMeters(meters: Meter[], now: string): Meter[] {
  return meters.filter(({ resets_at }) => resets_at === null || resets_at > now);
}

/** The share that is left of the account's tightest limit. */
export function headroomOf(meters: Meter[], payer: string, now: string): number | null {
  const used = currentMeters(meters, now).flatMap((meter) => (meter.payer === payer ? [meter.used] : []));
  return used.length ? Math.round(Math.max(0, 1 - Math.max(...used)) * 1000) / 1000 : null;
}

const warningLevel = (used: number) => WARN_AT.find((level) => used >= level) ?? 0;

/** An idle session repeats its last reading, which must not take a meter back. */
function isNews(reading: Meter, known: Meter | undefined): boolean {
  if (!known) return true;
  if (!known.resets_at || !reading.resets_at) return reading.read_at > known.read_at && reading.used !== known.used;
  return (
    isNextWindow(reading, known) ||
    (reading.resets_at > after(known.resets_at, -SAME_RESET) && reading.used > known.used)
  );
}

function isNextWindow({ resets_at }: Meter, known: Meter): boolean {
  return resets_at !== null && known.resets_at !== null && resets_at > after(known.resets_at, SAME_RESET);
}

/** Updates the meters from a report, and warns once at 80% and once at 95% of each window. */
export function measure(known: Meter[], session: Session, { observations, history }: Report, now: string): Changes {
  const { usage, at = now } = observations.findLast((observation) => observation.usage) ?? {};
  if (!usage) return {};
  let meters = currentMeters(known, now);
  const events: NewEvent[] = [];
  const payer = payerOf(session);
  for (const reading of currentMeters(
    usage.map((window) => ({ ...window, payer, source: session.source, read_at: at })),
    now,
  )) {
    const before = meters.find((meter) => meter.payer === payer && meter.name === reading.name);
    if (!isNews(reading, before)) continue;
    meters = [...meters.filter((meter) => meter !== before), reading];
    const warnedAt = before && !isNextWindow(reading, before) ? warningLevel(before.used) : 0;
    // A limit that is reached has a notification of its own.
    if (warningLevel(reading.used) <= warnedAt || history || reading.used >= 1 || session.status === 'blocked')
      continue;
    const summary = `${session.source} has used ${Math.floor(reading.used * 100)}% of its ${reading.name} limit`;
    const data = { resets_at: reading.resets_at };
    events.push({
      at: now,
      category: 'relay',
      kind: 'headroom_low',
      actor: 'relay',
      session_key: session.key,
      summary,
      data,
    });
  }
  return { meters, events };
}
