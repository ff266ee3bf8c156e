import type { State } from '../state.ts';
import { caseOf, type Handoff, type HandoffView, isUnderway, viewHandoff } from './handoff.ts';

/** The handoffs that have not ended: those whose action is open, and those of the `executed` that still stand. */
export function handoffsUnderway(state: State, executed: Handoff[], now: string): HandoffView[] {
  return [...state.openActions().map(({ id }) => state.handoff(id)), ...executed]
    .flatMap((handoff) => caseOf(state, handoff) ?? [])
    .map((subject) => viewHandoff(subject, now))
    .filter(({ status }) => isUnderway(status));
}
