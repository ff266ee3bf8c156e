import { Temporal } from 'temporal-polyfill';
import { DAY, HOUR, iso, MINUTE, SECOND } from '../../shared/time.ts';

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const WEEKDAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];
const UNITS: Record<string, number> = { d: DAY, h: HOUR, m: MINUTE, s: SECOND };
/** A time further off than this was misread. */
const FURTHEST = 100 * 365 * DAY;

// "You've hit your 5-hour limit · resets 2:45pm (UTC)", "… or try again at 3:40 PM."
const LEAD = /\b(?:resets?|try again)\b(.{0,80})/i;
// "Claude AI usage limit reached|1798901149"
const EPOCH = /\|(\d{10})\b/;
// "Try again in 5 days 22 hours 11 minutes", "resets in 3h 20m"
const SPAN = /(\d+(?:\.\d+)?)\s*(days?|d|hours?|hrs?|h|minutes?|mins?|m|seconds?|secs?|s)(?![a-z])/gi;
// "resets Jan 5, 3pm (Europe/Berlin)", "try again at Jan 5th, 2027 3:40 PM"
const DATE = new RegExp(`\\b(${MONTHS.join('|')})[a-z]*\\.? (\\d{1,2})(?:st|nd|rd|th)?\\b(?:,? (\\d{4}))?`, 'i');
// "resets Mon 12am"
const WEEKDAY = new RegExp(`\\b(${WEEKDAYS.join('|')})(?:[a-z]*day)?\\b`, 'i');
const CLOCK = /\b(\d{1,2})(?::(\d{2}))?\s*([ap])m\b|\b(\d{1,2}):(\d{2})\b/i;
// "(Europe/Berlin)", "15:00 UTC", "3pm PST"
const ZONE = /\(([\w/+-]+)\)|(?:\d|[ap]m|[AP]M) (UTC|[A-Z]{1,3}T)\b([+-]\d)?/;
// "resets at 2027-01-05T15:00:00Z"
const TIMESTAMP = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*(?:Z|[+-]\d\d:?\d\d)/;
// "resets 05/01 15:00", "resets 5 Jan, 3pm": a clock time beside one of these is not the next such time.
const OTHER_DATE = new RegExp(`\\d[/-]\\d|\\d\\.\\d+\\.|\\d(?:st|nd|rd|th)? (?:${MONTHS.join('|')})`, 'i');

function afterSpan(phrase: string, from: number): number | null {
  // A later sentence may hold another span, as in "Try again in 20s. The limit is 3 per 1 min."
  const parts = [...phrase.replace(/[.;] .*/, '').matchAll(SPAN)];
  const length = parts.reduce(
    (sum, [, count, unit = '']) => sum + Number(count) * (UNITS[unit.charAt(0).toLowerCase()] ?? 0),
    0,
  );
  return parts.length ? from + length : null;
}

function candidateDays(phrase: string, today: Temporal.PlainDate): Temporal.PlainDate[] {
  const [, month, day, year] = DATE.exec(phrase) ?? [];
  if (month) {
    const date = { month: MONTHS.indexOf(month.toLowerCase()) + 1, day: Number(day) };
    const years = year ? [Number(year)] : [today.year, today.year + 1];
    return years.map((year) => Temporal.PlainDate.from({ ...date, year }, { overflow: 'reject' }));
  }
  const week = Array.from({ length: 8 }, (_, days) => today.add({ days }));
  if (/\btomorrow\b/i.test(phrase)) return week.slice(1);
  const weekday = WEEKDAY.exec(phrase)?.[1]?.toLowerCase();
  return week.filter((date) => !weekday || WEEKDAYS[date.dayOfWeek - 1] === weekday);
}

/** With no zone named, the agent wrote this machine's time. Null for an abbreviation, which can mean several. */
function zoneIn(phrase: string): string | null {
  const [, name, abbreviation, offset] = ZONE.exec(phrase) ?? [];
  if (!abbreviation) return name ?? Temporal.Now.timeZoneId();
  return /^(?:UTC|GMT)$/.test(abbreviation) && !offset ? 'UTC' : null;
}

function atClockTime(phrase: string, from: number): number | null {
  const timestamp = TIMESTAMP.exec(phrase)?.[0];
  if (timestamp) return Temporal.Instant.from(timestamp).epochMilliseconds;
  const timeZone = zoneIn(phrase);
  if (!timeZone || OTHER_DATE.test(phrase)) return null;
  const [clock, hour12, minute12, half, hour24, minute24] = CLOCK.exec(phrase) ?? [];
  if (!clock && !DATE.test(phrase)) return null;
  const hour = half ? (Number(hour12) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hour24 ?? 0);
  const plainTime = Temporal.PlainTime.from(
    { hour, minute: Number(minute12 ?? minute24 ?? 0) },
    { overflow: 'reject' },
  );
  const today = Temporal.Instant.fromEpochMilliseconds(from).toZonedDateTimeISO(timeZone).toPlainDate();
  const next = candidateDays(phrase, today)
    .map((date) => date.toZonedDateTime({ timeZone, plainTime }).epochMilliseconds)
    .find((time) => time + MINUTE > from);
  // The text drops the seconds, so the current minute means its end, not tomorrow.
  return next === undefined ? null : next > from ? next : next + MINUTE;
}

/** The reset time that a limit message gives in prose, counted from when it was written. Null is "not known". */
export function resetTimeIn(message: string, writtenAt: string): string | null {
  const epoch = EPOCH.exec(message)?.[1];
  if (epoch) return iso(Number(epoch) * SECOND);
  const phrase = LEAD.exec(message)?.[1];
  if (!phrase) return null;
  try {
    const time = (/^\s*in\b/i.test(phrase) ? afterSpan : atClockTime)(phrase, Date.parse(writtenAt));
    return time === null || time - Date.parse(writtenAt) > FURTHEST ? null : iso(time);
  } catch (error) {
    // An unknown zone or an impossible date.
    if (error instanceof RangeError) return null;
    throw error;
  }
}
