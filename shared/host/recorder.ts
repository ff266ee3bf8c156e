import { measure } from '../sessions/headroom.ts';
import { observe, type Report } from '../sessions/observe.ts';
import { type Identity, newSession, type Session, sessionKey } from '../sessions/session.ts';
import { type Changes, merge } from '../state.ts';
import type { Core } from './core.ts';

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
