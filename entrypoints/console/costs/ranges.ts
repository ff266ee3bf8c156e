import { calendarOf, type Days, periodAround, utcDay } from '../../../shared/costs/calendar.ts';
import { DAY } from '../../../shared/time.ts';

/** By name, in the browser's time zone. */
export function ranges(): Record<string, Days> {
  const to = calendarOf().dayOf(Date.now());
  const { from } = periodAround(to, 'month');
  return {
    'Last 30 days': { from: utcDay(Date.parse(to) - 29 * DAY), to },
    'This month': { from, to },
    'Last month': periodAround(utcDay(Date.parse(from) - DAY), 'month'),
    'This year': { from: `${to.slice(0, 4)}-01-01`, to },
    'All time': {},
  };
}
