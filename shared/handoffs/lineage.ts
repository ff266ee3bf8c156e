import type { Session } from '../sessions/session.ts';
import type { State } from '../state.ts';
import { type Case, caseOf } from './handoff.ts';

/** The handoff that brought a conversation to its present agent, through any later switches of model. */
export function arrivalOf(state: State, session: Session): Case | undefined {
  const parent = caseOf(state, state.parentHandoff(session.key));
  if (!parent) return undefined;
  if (parent.session.source !== session.source) return parent;
  // A cut rewrites the history, after which nothing tells what was given from what was added.
  return parent.handoff.continuation.transfer ? undefined : arrivalOf(state, parent.session);
}

/** The session that has the conversation now. */
export function holderOf(state: State, session: Session): Session {
  const next = session.continued_in && state.session(session.continued_in);
  return next ? holderOf(state, next) : session;
}
