import type { SQLInputValue } from 'node:sqlite';
import { type EventQuery, isKept, type JournalEvent, type NewEvent } from '../../shared/events.ts';
import { SESSION_UPDATED } from '../../shared/sessions/observe.ts';
import { DAY, iso } from '../../shared/time.ts';
import { chainHash, type Decision } from './chain.ts';
import type { Database } from './database.ts';

const FIELDS = `'id', id, 'at', at, 'category', category, 'kind', kind, 'actor', actor,
  'session_key', session_key, 'summary', summary, 'data', json(coalesce(data, '{}'))`;
const EVENTS = `SELECT json_object(${FIELDS}) AS doc FROM events`;
const DECISIONS = `SELECT json_object(${FIELDS}, 'hash', hash) AS doc FROM events WHERE hash IS NOT NULL`;
const PRUNED_AT_ONCE = 1000;
const READ_AT_ONCE = 200;

function where(query: EventQuery): [string, SQLInputValue[]] {
  // Categories are our own words, and SQLite picks a partial index only for a literal.
  const [only, ...more] = query.categories.map((category) => `'${category}'`);
  const filters: [string, SQLInputValue | undefined][] = [
    ['session_key = ?', query.session_key],
    ['kind IN (SELECT value FROM json_each(?))', query.kinds?.length ? JSON.stringify(query.kinds) : undefined],
    ['id > ?', query.since_id],
    ['id < ?', query.before_id],
    ['kind <> ?', SESSION_UPDATED],
  ];
  const used = filters.filter(([, value]) => value !== undefined);
  const category = more.length ? `category IN (${[only, ...more]})` : `category = ${only}`;
  return [[category, ...used.map(([test]) => test)].join(' AND '), used.map(([, value]) => value ?? null)];
}

export type EventTable = ReturnType<typeof eventTable>;

export function eventTable(db: Database) {
  const lastId = () => Number(db.sql('SELECT max(id) AS id FROM events').get()?.id ?? 0);
  const lastHash = () =>
    db.sql('SELECT hash FROM events WHERE hash IS NOT NULL ORDER BY id DESC LIMIT 1').get()?.hash?.toString();
  const prunedThrough = () => db.note<number>('pruned_through') ?? 0;

  function insert(event: NewEvent): JournalEvent {
    const { at, category, kind, actor, data } = event;
    // SQLite would replace a lone surrogate, and the hash must cover what is read back.
    const summary = event.summary.toWellFormed();
    const session_key = event.session_key?.toWellFormed() ?? null;
    const hash = isKept(event) ? chainHash(lastHash(), { ...event, summary, session_key, id: lastId() + 1 }) : null;
    const { lastInsertRowid } = db
      .sql('INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)')
      .run(at, category, kind, actor, session_key, summary, data ? JSON.stringify(data) : null, hash);
    return { id: Number(lastInsertRowid), at, category, kind, actor, session_key, summary, data };
  }

  return {
    lastId,
    /** A stream cannot continue from before this id. */
    prunedThrough,

    /** The totals are raised once per kind, which costs a busy commit less than a trigger on each row. */
    append(batch: NewEvent[]): JournalEvent[] {
      const stored = batch.map(insert);
      const kinds = Map.groupBy(
        stored,
        ({ session_key, category, kind }) => `${category} ${kind.length} ${kind}${session_key}`,
      );
      const raise = db.sql('INSERT INTO event_counts VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET n = n + excluded.n');
      for (const [first, ...rest] of kinds.values()) {
        if (first?.session_key) raise.run(first.session_key, first.category, first.kind, rest.length + 1);
      }
      return stored;
    },

    find(query: EventQuery): JournalEvent[] {
      const [tests, values] = where(query);
      const order = query.since_id === undefined ? 'DESC' : 'ASC';
      // Left to itself, SQLite spares the sort, and reads a whole session to find one rare kind.
      const index = query.session_key && query.kinds?.length ? 'INDEXED BY events_by_kind' : '';
      const found = db.docs<JournalEvent>(
        `${EVENTS} ${index} WHERE ${tests} ORDER BY id ${order} LIMIT ?`,
        ...values,
        query.limit,
      );
      return order === 'DESC' ? found.reverse() : found;
    },

    count(query: EventQuery): number {
      const [tests, values] = where(query);
      // Counting a long session's rows takes milliseconds, so running totals are kept.
      const isWhole = query.session_key && query.since_id === undefined && query.before_id === undefined;
      const counted = isWhole ? 'total(n) AS n FROM event_counts' : 'count(*) AS n FROM events';
      return Number(db.sql(`SELECT ${counted} WHERE ${tests}`).get(...values)?.n);
    },

    after: (id: number, limit: number) =>
      db.docs<JournalEvent>(`${EVENTS} WHERE id > ? ORDER BY id LIMIT ?`, id, limit),

    /** In batches, as the audit log only grows. */
    *auditLog(afterId = 0): Generator<Decision[]> {
      for (let cursor: number | undefined = afterId; cursor !== undefined; ) {
        const batch: Decision[] = db.docs(`${DECISIONS} AND id > ? ORDER BY id LIMIT ${READ_AT_ONCE}`, cursor);
        if (batch.length) yield batch;
        cursor = batch[READ_AT_ONCE - 1]?.id;
      }
    },

    keptAbout: (key: string) => db.docs<Decision>(`${DECISIONS} AND session_key = ? ORDER BY id`, key),
    holds: ({ id, hash }: Decision) =>
      Boolean(db.sql('SELECT 1 FROM events WHERE id = ? AND hash = ?').get(Number(id), String(hash))),

    /** Removes one batch of routine events, and says whether there may be more. */
    prune(olderThan: string, keepAtMost: number): boolean {
      const from = prunedThrough();
      const last = lastId();
      const batch = db.sql('SELECT id, at FROM events WHERE id > ? AND id < ? ORDER BY id LIMIT ?');
      // The newest row stays, so that ids never repeat.
      const rows = batch.all(from, last, PRUNED_AT_ONCE);
      const isDue = ({ id, at }: (typeof rows)[number]) => String(at) < olderThan || Number(id) <= last - keepAtMost;
      // A date in the future is a wrong line or a clock that was set back. Such a row goes when one after it is due.
      const tomorrow = iso(Date.now() + DAY);
      const firstKept = rows.findIndex((row) => !isDue(row) && String(row.at) <= tomorrow);
      const through = rows.slice(0, firstKept === -1 ? undefined : firstKept).findLast(isDue)?.id;
      if (through === undefined) return false;
      db.sql(`DELETE FROM events WHERE id > ? AND id <= ? AND hash IS NULL`).run(from, through);
      db.setNote('pruned_through', through);
      return firstKept === -1;
    },
  };
}
