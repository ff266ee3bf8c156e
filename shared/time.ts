export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const END_OF_9999 = Date.UTC(10_000, 0) - 1;

/** Always in UTC with milliseconds and four digits of year, so that stored times compare as strings. */
export function iso(time: number): string {
  return new Date(Math.min(Math.max(time, 0), END_OF_9999)).toISOString();
}

export function after(time: string, span: number): string {
  return iso(Date.parse(time) + span);
}

/** Whether the clock has been set back since `then`, by more than a correction. How long ago that was is then unknown. */
export function isSetBack(then: string, now: string): boolean {
  return then > now && then > after(now, 5 * MINUTE);
}

/** "45s", "12m", "3h 5m", "2d 4h". */
export function duration(span: number): string {
  if (span < MINUTE) return `${Math.floor(span / SECOND)}s`;
  if (span < HOUR) return `${Math.floor(span / MINUTE)}m`;
  if (span < DAY) return `${Math.floor(span / HOUR)}h ${Math.floor((span % HOUR) / MINUTE)}m`;
  return `${Math.floor(span / DAY)}d ${Math.floor((span % DAY) / HOUR)}h`;
}

/** "in 12m" or "12m ago". */
export function relative(time: string, now: number): string {
  const span = Date.parse(time) - now;
  return span > 0 ? `in ${duration(span)}` : `${duration(-span)} ago`;
}

// Made on first use, as loading the locale's data would slow every start.
let clock: Intl.DateTimeFormat | undefined;

/** "Sat 2 Jan, 18:45 CET", in this machine's zone. */
export function clockTime(time: string): string {
  const day = { weekday: 'short', day: 'numeric', month: 'short' } as const;
  clock ??= new Intl.DateTimeFormat('en-GB', { ...day, hour: '2-digit', minute: '2-digit', timeZoneName: 'short' });
  return clock.format(new Date(time));
}
