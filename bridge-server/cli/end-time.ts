import { Refusal } from '../../shared/refusal.ts';
import { iso } from '../../shared/time.ts';
import { resetTimeIn } from '../agents/reset-time.ts';

/** "8am", "Monday 9:00", "in 3h" or an ISO time: the phrases that limits are worded in. */
export function endOf(flag: string, until: string): string {
  const end = /^\d{4}-.*(?:Z|[+-]\d\d:\d\d)$/.test(until) ? until : resetTimeIn(`resets ${until}`, iso(Date.now()));
  if (end) return end;
  throw new Refusal('INVALID_INPUT', `${flag} "${until}" is not a time.`, 'Write it like 8am, 17:30 or "in 3h".');
}
