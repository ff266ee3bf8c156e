import type { Cooldown } from '../../shared/sessions/cooldown.ts';
import type { Meter } from '../../shared/sessions/headroom.ts';
import { isClaim, type Session } from '../../shared/sessions/session.ts';
import { iso } from '../../shared/time.ts';
import type { Database } from '../store/database.ts';
import type { Journal } from '../store/journal.ts';

const MOST_KEPT = 100_000;

export type SessionTable = ReturnType<typeof sessionTable>;

function isListed(session: Session, recentSince: string): boolean {
  const neverWorked = session.task === null && session.active_model === null;
  if (session.dismissed || (session.status === 'ended' && (session.rehearsal || neverWorked))) return false;
  return session.pid !== null || session.updated_at > recentSince || (session.block?.resets_at ?? '') > recentSince;
}

/** A short list that is read often and replaced whole. */
function storedList<T>(db: Database, journal: Journal, name: string) {
  const held = { list: db.note<T[]>(name) ?? [] };
  return {
    get: () => held.list,
    set(list: T[]): void {
      const before = { ...held };
      journal.onRollback(() => Object.assign(held, before));
      held.list = list;
      db.setNote(name, list);
    },
  };
}

/** Sessions are read on every event, so they live in memory, and each is written once per commit. */
export function sessionTable(db: Database, journal: Journal, recentSpan: number) {
  const sessions = new Map(db.docs<Session>('SELECT doc FROM sessions').map((session) => [session.key, session]));
  const changed = new Set<string>();

  journal.onBeforeCommit(() => {
    for (const key of changed) {
      const session = sessions.get(key);
      if (session) db.sql('REPLACE INTO sessions VALUES (?, ?)').run(key, JSON.stringify(session));
      else db.sql('DELETE FROM sessions WHERE key = ?').run(key);
    }
    changed.clear();
  });

  function set(key: string, session: Session | undefined): void {
    const assign = (value: Session | undefined) => (value ? sessions.set(key, value) : sessions.delete(key));
    const before = sessions.get(key);
    journal.onRollback(() => assign(before));
    assign(session);
    changed.add(key);
  }

  return {
    get: (key: string) => sessions.get(key),
    all: () => [...sessions.values()],
    put: (session: Session) => set(session.key, session),
    cooldowns: storedList<Cooldown>(db, journal, 'cooldowns'),
    meters: storedList<Meter>(db, journal, 'meters'),

    listed(): Session[] {
      const recentSince = iso(Date.now() - recentSpan);
      return [...sessions.values()].filter((session) => isListed(session, recentSince));
    },

    prune(olderThan: string): void {
      const closed = [...sessions.values()].filter(({ pid }) => pid === null);
      // Anyone can make a claim, so claims go first.
      closed.sort((a, b) => Number(isClaim(a)) - Number(isClaim(b)) || b.updated_at.localeCompare(a.updated_at));
      for (const [place, { key, updated_at }] of closed.entries()) {
        if (place >= MOST_KEPT || updated_at < olderThan) set(key, undefined);
      }
    },
  };
}
