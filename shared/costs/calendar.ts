import { Refusal } from '../refusal.ts';
import { label } from '../text.ts';
import { DAY, iso, MINUTE } from '../time.ts';
import { remembered } from './remembered.ts';
import type { Cap } from './settings.ts';

/** Every zone's midnight falls on a quarter of an hour, so sums by quarter serve them all. */
export const QUARTER = 15 * MINUTE;

export interface Days {
  from?: string;
  to?: string;
}

export const utcDay = (time: number) => iso(time).slice(0, 10);
const addDays = (day: string, days: number) => utcDay(Date.parse(day) + days * DAY);

function offsetFormat(timeZone: string | undefined): Intl.DateTimeFormat {
  try {
    return new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  } catch {
    const message = `There is no time zone ${JSON.stringify(label(timeZone ?? '', 100))}.`;
    throw new Refusal('INVALID_INPUT', message, 'Name one such as Europe/Berlin.');
  }
}

export type Calendar = ReturnType<typeof calendarOf>;

/** Days as they are in a zone, by default this machine's. */
export function calendarOf(timeZone?: string) {
  const format = offsetFormat(timeZone);

  const offsetAt = remembered((time: number) => {
    const [, sign = '+', hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(format.format(time)) ?? [];
    return (sign === '-' ? -MINUTE : MINUTE) * (Number(hours) * 60 + Number(minutes));
  });
  const nameOfDay = remembered((number: number) => utcDay(number * DAY));

  return {
    // A TZ variable that names no zone leaves it undefined, and the clock in UTC.
    zone: timeZone ?? format.resolvedOptions().timeZone ?? 'UTC',

    dayOf(time: number): string {
      // Asking is slow, and the offset is the same all day unless the clocks change.
      const midnight = Math.floor(time / DAY) * DAY;
      const offset = offsetAt(offsetAt(midnight) === offsetAt(midnight + DAY) ? midnight : time);
      return nameOfDay(Math.floor((time + offset) / DAY));
    },
  };
}

/** `month` is written as 2027-01. */
export function daysOfMonth(month: string): Required<Days> {
  const from = `${month}-01`;
  return { from, to: addDays(`${addDays(from, 31).slice(0, 7)}-01`, -1) };
}

/** The day, week or month that holds `day`. Weeks begin on Monday. */
export function periodAround(day: string, period: Cap['period']): Required<Days> {
  if (period === 'month') return daysOfMonth(day.slice(0, 7));
  if (period === 'day') return { from: day, to: day };
  const from = addDays(day, -((new Date(day).getUTCDay() + 6) % 7));
  return { from, to: addDays(from, 6) };
}
