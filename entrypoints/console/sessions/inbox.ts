import type { ActionView, Overview } from '../../../shared/api.ts';
import { needsAttention } from '../../../shared/sessions/attention.ts';
import type { SessionView } from '../../../shared/sessions/view.ts';

export interface Inbox {
  /** Sessions that have stopped or have a handoff to decide on. */
  urgent: { session: SessionView; proposal: ActionView | undefined }[];
  /** Pending actions that no urgent session shows, such as a sign-in request. */
  requests: ActionView[];
  calm: SessionView[];
  count: number;
}

/** Sorts the overview into what needs the person and what does not. */
export function inboxOf({ sessions, actions }: Overview): Inbox {
  const proposals = new Map(actions.filter(({ kind }) => kind === 'handoff').map((one) => [one.session_key, one]));
  const isUrgent = (session: SessionView) => needsAttention(session) || proposals.has(session.key);
  const urgent = sessions.filter(isUrgent).map((session) => ({ session, proposal: proposals.get(session.key) }));
  const shown = new Set(urgent.map(({ proposal }) => proposal));
  const requests = actions.filter((action) => !shown.has(action));
  const calm = sessions.filter((session) => !isUrgent(session));
  return { urgent, requests, calm, count: urgent.length + requests.length };
}
