import { adoptFork, followHandoff } from '../handoffs/follow.ts';
import { caseOf, type Handoff } from '../handoffs/handoff.ts';
import { sessionKey } from '../sessions/session.ts';
import type { Changes } from '../state.ts';
import { type Core, callBy } from './core.ts';

/** Moves handoffs along as their sessions change, in the same transaction. */
export function followSessions(core: Core): void {
  const { state } = core;
  function follow(handoff: Handoff | undefined): Changes | undefined {
    const subject = caseOf(state, handoff);
    return subject && followHandoff(state, subject, callBy('relay'));
  }
  function adopt(key: string): Changes | undefined {
    const fork = state.session(key);
    if (!fork?.forked_from) return undefined;
    const subject = caseOf(state, state.latestHandoff(sessionKey({ ...fork, id: fork.forked_from.id })));
    return subject && adoptFork(state, subject, fork);
  }
  core.onSession(
    ({ key, realm }) =>
      follow(state.latestHandoff(key)) ??
      (realm === 'local' ? (adopt(key) ?? follow(state.parentHandoff(key))) : undefined),
  );
}
