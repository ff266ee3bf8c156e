import { DAY, iso } from '../../../time.ts';
import { utcDay } from '../../calendar.ts';
import type { Names } from '../row.ts';
import type { Cells } from './format.ts';

const UNPAID = /fail|cancel|declin|pending|incomplete|uncaptured|unpaid|blocked|void|draft|expired|requires|^open$/i;

/** The reason why a payment brought no money, if it did not. */
export function unpaid(row: Cells): string | undefined {
  const status = row.text(['status']);
  if (UNPAID.test(status)) return `Not paid: ${status}`;
  return /^false$/i.test(row.text(['captured'])) ? 'Not captured' : undefined;
}

/** A clock time in an unknown zone gives only its day. */
export function paidAt(row: Cells, column: Names): string {
  const { time, zoned } = row.date(column);
  const inUtc = /utc/i.test(row.header.title(column)) && time % DAY !== 0;
  return zoned || inUtc ? iso(time) : utcDay(time);
}
