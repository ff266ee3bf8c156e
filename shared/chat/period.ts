import { Temporal } from 'temporal-polyfill';

export interface Period {
  from?: string;
  to?: string;
  name: string;
}

const MONTHS = 'january february march april may june july august september october november december'.split(' ');

const span = (from: Temporal.PlainDate, to: Temporal.PlainDate, name: string): Period => ({
  from: from.toString(),
  to: to.toString(),
  name,
});

function startOf(unit: string, day: Temporal.PlainDate): Temporal.PlainDate {
  if (unit === 'week') return day.subtract({ days: day.dayOfWeek - 1 });
  return day.with(unit === 'month' ? { day: 1 } : { month: 1, day: 1 });
}

function wholeMonth(month: Temporal.PlainYearMonth): Period {
  return span(month.toPlainDate({ day: 1 }), month.toPlainDate({ day: month.daysInMonth }), month.toString());
}

type Reader = (match: string[], today: Temporal.PlainDate) => Period;

const READERS: [RegExp, Reader][] = [
  [/ (?:all time|ever) /, () => ({ name: 'all time' })],
  [/ today /, (_, today) => span(today, today, 'today')],
  [/ yesterday /, (_, today) => span(today.subtract({ days: 1 }), today.subtract({ days: 1 }), 'yesterday')],
  [/ this (week|month|year) /, ([name = '', unit = ''], today) => span(startOf(unit, today), today, name)],
  [
    / last (week|month|year) /,
    ([name = '', unit = ''], today) => {
      const end = startOf(unit, today).subtract({ days: 1 });
      return span(startOf(unit, end), end, name);
    },
  ],
  [
    / (?:last|past) ([1-9]\d{0,3}) days? /,
    ([, days], today) => span(today.subtract({ days: Number(days) - 1 }), today, `last ${days} days`),
  ],
  [
    / (\d{4}-\d\d-\d\d)(?:(?:\.\.| to )(\d{4}-\d\d-\d\d))? /,
    ([name = '', from = '', to = from]) => span(Temporal.PlainDate.from(from), Temporal.PlainDate.from(to), name),
  ],
  [/ \d{4}-\d\d /, ([month = '']) => wholeMonth(Temporal.PlainYearMonth.from(month))],
  [
    new RegExp(` (${MONTHS.join('|')})(?: (\\d{4}))? `),
    ([, name = '', year], today) => {
      const month = MONTHS.indexOf(name) + 1;
      // With no year, it is the latest month of that name that has begun.
      const latest = today.year - Number(month > today.month);
      return wholeMonth(Temporal.PlainYearMonth.from({ year: year ? Number(year) : latest, month }));
    },
  ],
];

/** Takes the first period out of `text`, whose words are in lower case, between spaces. Throws a RangeError for a day that does not exist. */
export function takePeriod(text: string, today: string): { period?: Period; rest: string } {
  for (const [pattern, read] of READERS) {
    const match = pattern.exec(text);
    if (match)
      return {
        period: read(
          match.map((part) => part?.trim()),
          Temporal.PlainDate.from(today),
        ),
        rest: text.replace(pattern, ' '),
      };
  }
  return { rest: text };
}

export const isPeriod = (words: string) =>
  READERS.some(([pattern]) => pattern.exec(` ${words} `)?.[0] === ` ${words} `);

export const todayIn = (zone: string) => Temporal.Now.plainDateISO(zone).toString();
