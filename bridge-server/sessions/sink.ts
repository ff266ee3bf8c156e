import { measure } from '../../shared/sessions/headroom.ts';
import { observe, type Report } from '../../shared/sessions/observe.ts';
import { type Identity, newSession, type Session, sessionKey } from '../../shared/sessions/session.ts';
import { type Changes, merge } from '../../shared/state.ts';
import { iso } from '../../shared/time.ts';
import type { Sink } from '../agents/adapter.ts';
import type { Core } from '../store/core.ts';
import type { Database } from '../store/database.ts';
import type { SessionTable } from './session-table.ts';

/** What the person said in flags. It stands until a session says otherwise. */
export interface Given {
  model?: string;
  provider?: string;
  /** Labels the sessions in `directory` for good, and those that report in until they name a task. */
  task?: string;
  workdir?: string;
  /** `workdir`, or else where the relay was started. */
  directory: string;
}

export type Recorder = (identity: Identity, report: Report, now: string) => Changes;

export function recorder({ state }: Core, given: Given): Recorder {
  function begin(identity: Identity, at: string): Session {
    const { model = null, provider = null, task = null, workdir = null } = given;
    const session = { ...newSession(identity, at), active_model: model, active_provider: provider };
    return identity.realm === 'local' ? session : { ...session, task, workdir };
  }

  return (identity, report, now) => {
    const before = state.session(sessionKey(identity)) ?? begin(identity, report.observations[0]?.at ?? now);
    const observed = observe(before, state.cooldowns(), report, now);
    const measured = measure(state.meters(), observed.sessions?.[0] ?? before, report, now);
    const changes = measured.meters ? merge(observed, measured) : observed;
    const { task, directory } = given;
    if (!task) return changes;
    const sessions = changes.sessions?.map((session) =>
      session.workdir === directory ? { ...session, task } : session,
    );
    return { ...changes, sessions };
  };
}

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
