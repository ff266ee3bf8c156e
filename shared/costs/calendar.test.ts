import { expect, test } from 'vitest';
import { calendarOf, periodAround, QUARTER } from './calendar.ts';

test.each(['America/Santiago', 'America/St_Johns', 'Asia/Kathmandu', 'Australia/Lord_Howe', 'Pacific/Kiritimati'])(
  'every quarter of an hour in a year is on the day that the clocks of %s show',
  (timeZone) => {
    const { dayOf } = calendarOf(timeZone);
    const { format } = new Intl.DateTimeFormat('sv', { timeZone });
    const times = Array.from({ length: 365 * 96 }, (_, quarter) => Date.UTC(2026, 0) + quarter * QUARTER);
    expect(times.filter((time) => dayOf(time) !== format(time))).toEqual([]);
  },
);

test('a week runs from Monday across the new year, and February has its leap day', () => {
  expect(periodAround('2027-01-03', 'week')).toEqual({ from: '2026-12-28', to: '2027-01-03' });
  expect(periodAround('2028-02-01', 'month')).toEqual({ from: '2028-02-01', to: '2028-02-29' });
});
