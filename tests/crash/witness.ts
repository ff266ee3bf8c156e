import { EventEmitter, once } from 'node:events';
import type { DatabaseSync } from 'node:sqlite';

/** What a kill can be timed by, so that it lands in every kind of work however slow the machine is. */
export const MOMENTS = [
  'report',
  'approval',
  'execution',
  'resume',
  'job',
  'model call',
  'answer',
  'run',
  'task',
  'request',
] as const;
export type Moment = (typeof MOMENTS)[number];

export type Witness = ReturnType<typeof createWitness>;

/** Remembers, outside the relay, what it has promised and what it has caused. */
export function createWitness() {
  const moments = new EventEmitter();
  const promises: { rows: string; values: string[] }[] = [];
  const counts = new Map<Moment, number>();
  const effects: string[] = [];

  function saw(moment: Moment): void {
    counts.set(moment, (counts.get(moment) ?? 0) + 1);
    moments.emit(moment);
  }

  return {
    counts,
    /** Each names something that must happen once at most. */
    effects,
    saw,
    next: (moment: Moment, signal: AbortSignal) => once(moments, moment, { signal }),

    /** From now on, `SELECT … FROM rows` must find exactly one row. */
    acknowledged(moment: Moment, rows: string, ...values: string[]): void {
      promises.push({ rows, values });
      saw(moment);
    },

    brokenPromises(db: DatabaseSync): string[] {
      return [...Map.groupBy(promises, ({ rows }) => rows)].flatMap(([rows, alike]) => {
        const count = db.prepare(`SELECT count(*) AS n FROM ${rows}`);
        return alike.flatMap(({ values }) => {
          const found = count.get(...values)?.n;
          return found === 1 ? [] : `An acknowledged write is stored ${found} times: ${rows} (${values.join(', ')})`;
        });
      });
    },
  };
}
