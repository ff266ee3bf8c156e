import { isOpen, reject } from '../approvals/action.ts';
import { Refusal } from '../refusal.ts';
import { type Call, type Changes, merge, type State } from '../state.ts';
import { rejectHandoff } from './end.ts';
import { caseOf, type Handoff, statusOf } from './handoff.ts';

export function requireUnpaused(state: State): void {
  if (!state.isPaused()) return;
  throw new Refusal('PAUSED', 'The relay is paused, so it starts nothing.', 'The person can run "bridgedeck unpause".');
}

/** Rejects every open action and grant, and cancels each of the `executed` handoffs that has not started. */
export function voidEverything(state: State, executed: Handoff[], call: Call): Changes {
  const unstarted = executed
    .flatMap((handoff) => caseOf(state, handoff) ?? [])
    .filter((subject) => ['executed', 'scheduled'].includes(statusOf(subject, call.now)));
  return merge(
    ...state.openActions().flatMap((action) => (isOpen(action, call.now) ? [reject(action, call)] : [])),
    ...unstarted.map((subject) => rejectHandoff(subject, call)),
  );
}
