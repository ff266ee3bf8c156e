import { DAY, HOUR, MINUTE, SECOND } from '../../time.ts';
import { utcDay } from '../calendar.ts';
import { DATE_ORDERS } from '../statement.ts';
import type { Spelling } from './spelling.ts';

export interface Moment {
  /** Taken as UTC where the cell names no zone. */
  time: number;
  zoned: boolean;
}

type Order = (typeof DATE_ORDERS)[number];

const EARLIEST = Date.UTC(2000, 0);
const LATEST = Date.UTC(2100, 0);
/** Spreadsheets count days from here. */
const SERIAL_EPOCH = Date.UTC(1899, 11, 30);
const MONTH_LOCALES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl'];
const CLOCK =
  /(?:t|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:([ap])\.?m\.?)? ?(z|utc|gmt)? ?(?:([+-])(\d\d):?(\d\d)?)?$/;

let monthNames: string[][] | undefined;

function monthNumber(word: string): number | undefined {
  monthNames ??= Array.from({ length: 12 }, (_, month) =>
    MONTH_LOCALES.map((locale) => new Date(2000, month).toLocaleString(locale, { month: 'long' }).toLowerCase()),
  );
  const months = monthNames.flatMap((names, index) => (names.some((name) => name.startsWith(word)) ? index + 1 : []));
  return word.length >= 3 && months.length === 1 ? months[0] : undefined;
}

function midnight(year: string | undefined, month: string | number | undefined, day: string | undefined) {
  const fullYear = Number(year) + (year?.length === 2 ? 2000 : 0);
  const date = new Date(Date.UTC(fullYear, Number(month) - 1, Number(day)));
  return date.getUTCMonth() === Number(month) - 1 && date.getUTCDate() === Number(day) ? date.getTime() : undefined;
}

function readNumericDay(text: string, order: Order): number | undefined {
  const [, first, mark, second, third] = /^(\d{1,4})([-/. ]) ?(\d\d?)\2 ?(\d{1,4})\.?$/.exec(text) ?? [];
  if (first?.length === 4) return midnight(first, second, third);
  // Nobody puts the month first between dots, and a short year comes first only between hyphens.
  if (mark === '.' || order === 'dmy') return midnight(third, second, first);
  if (order === 'mdy') return midnight(third, first, second);
  return mark === '-' && third?.length === 2 ? midnight(first, second, third) : undefined;
}

function readDay(text: string, order: Order): number | undefined {
  const [, year, month, day = '1'] = /^(\d{4})-(\d\d)$/.exec(text) ?? /^(\d{4})(\d\d)(\d\d)$/.exec(text) ?? [];
  if (year) return midnight(year, month, day);
  const spoken = text.replace(
    /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? |(?<=\d)(?:st|nd|rd|th|er)\b|\b(?:of|de)\b/g,
    '',
  );
  const [word, ...otherWords] = spoken.match(/\p{L}+/gu) ?? [];
  if (!word) return readNumericDay(spoken, order);
  const [first, second, ...otherNumbers] = spoken.match(/\d+/g) ?? [];
  if (otherWords.length || otherNumbers.length) return undefined;
  const named = monthNumber(word);
  return first?.length === 4 ? midnight(first, named, second ?? '1') : midnight(second, named, first);
}

function readMoment(text: string, order: Order): Moment | undefined {
  if (/^\d{10}(\.\d+)?$/.test(text)) return { time: Number(text) * SECOND, zoned: true };
  if (/^\d{13}$/.test(text)) return { time: Number(text), zoned: true };
  if (/^\d{5}([.,]\d+)?$/.test(text)) {
    const seconds = Math.round((Number(text.replace(',', '.')) * DAY) / SECOND);
    return { time: SERIAL_EPOCH + seconds * SECOND, zoned: false };
  }
  const clock = CLOCK.exec(text);
  const day = readDay(text.slice(0, clock?.index), order);
  if (day === undefined) return undefined;
  if (!clock) return { time: day, zoned: false };
  const [, hours, minutes, seconds = 0, half, utc, sign, zoneHours = 0, zoneMinutes = 0] = clock;
  const hour = half ? (Number(hours) % 12) + (half === 'p' ? 12 : 0) : Number(hours);
  if (Number(hours) > 23 || Number(minutes) > 59 || Number(seconds) > 60) return undefined;
  const offset = (sign === '-' ? -1 : 1) * (Number(zoneHours) * HOUR + Number(zoneMinutes) * MINUTE);
  const time = day + hour * HOUR + Number(minutes) * MINUTE + Number(seconds) * SECOND - offset;
  return { time, zoned: Boolean(utc || sign) };
}

export const dates: Spelling<Order, Moment> = {
  what: 'a date',
  ways: DATE_ORDERS,
  read(text, order) {
    const moment = text.length > 60 ? undefined : readMoment(text.toLowerCase().replace(/\s+/g, ' '), order);
    return moment && moment.time >= EARLIEST && moment.time < LATEST ? moment : undefined;
  },
  show: ({ time }) => utcDay(time),
  hint: 'Give the order of day, month and year: --date-order dmy, mdy or ymd.',
};
