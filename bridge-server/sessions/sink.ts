import type { Recorder } from '../../shared/host/recorder.ts';
import { type Identity, sessionKey } from '../../shared/sessions/session.ts';
import { iso } from '../../shared/time.ts';
import type { Sink } from '../agents/adapter.ts';
import type { Core } from '../store/core.ts';
import type { Database } from '../store/database.ts';
import type { SessionTable } from './session-table.ts';

export function setPosition(db: Database, { path, offset }: { path: string; offset: number }): void {
  db.setNote(`position:${path}`, { offset, at: iso(Date.now()) });
}

/** What was read from such a file has been pruned too, so meeting it again as new repeats nothing. */
export function prunePositions(db: Database, olderThan: string): void {
  db.sql(`DELETE FROM notes WHERE name GLOB 'position:*' AND doc ->> 'at' < ?`).run(olderThan);
}

/** What an adapter reports into. A file's position commits with what was read up to it. */
export function sinkFor(source: string, core: Core, db: Database, sessions: SessionTable, record: Recorder): Sink {
  const identity = (id: string): Identity => ({ id, source, realm: 'local' });
  return {
    session: (id) => sessions.get(sessionKey(identity(id))),
    sessions: () => sessions.all().filter((session) => session.source === source && session.realm === 'local'),
    adopt: (id, key) =>
      core.change(source, () => {
        const old = sessions.get(key);
        if (!old) return undefined;
        const adopted = { ...old, ...identity(id), key: sessionKey(identity(id)) };
        return { sessions: [{ ...old, dismissed: true, pid: null, native: {} }, adopted] };
      }),
    position: (path) => db.note<{ offset: number }>(`position:${path}`)?.offset,
    report: (id, report, position) =>
      core.change(source, ({ now }) => {
        if (position) setPosition(db, position);
        return record(identity(id), report, now);
      }),
  };
}
