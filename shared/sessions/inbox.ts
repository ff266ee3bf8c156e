import type { ActionView, Overview } from '../api.ts';
import type { HandoffView } from '../handoffs/handoff.ts';
import { promptsOf } from '../permissions/prompt.ts';
import { needsAttention } from './attention.ts';
import type { SessionView } from './view.ts';

export interface Entry {
  session: SessionView;
  /** Its handoff that has not ended. */
  handoff: HandoffView | undefined;
  /** That handoff's action, while it waits for approval. */
  proposal: ActionView | undefined;
  /** The calls that it waits for permission to make. */
  prompts: ActionView[];
}

/** One approval for the sessions that one limit stopped. */
export interface Group {
  action: ActionView;
  rows: Entry[];
}

export interface Inbox {
  groups: Group[];
  /** Sessions that have stopped or have a handoff to move on, and are in no group. */
  urgent: Entry[];
  /** Pending actions that no session or group shows, such as a sign-in request. */
  requests: ActionView[];
  calm: Entry[];
  count: number;
}

function needsPerson({ session, handoff, prompts }: Entry): boolean {
  if (prompts.length) return true;
  if (!handoff || session.status === 'waiting') return needsAttention(session);
  if (handoff.status === 'scheduled') return false;
  // A pin starts nothing, so a blocked session stays blocked until it gets a message.
  if (handoff.status === 'launched') return handoff.plan === 'pin' && needsAttention(session);
  return true;
}

/** Sorts the overview into what needs the person and what does not. */
export function inboxOf({ sessions, actions, handoffs }: Overview): Inbox {
  const handoffOf = new Map(handoffs.map((handoff) => [handoff.session_key, handoff]));
  const entries = sessions.map((session): Entry => {
    const handoff = handoffOf.get(session.key);
    const proposal = handoff && actions.find(({ id }) => id === handoff.id);
    return { session, handoff, proposal, prompts: promptsOf(actions, session.key) };
  });
  const groups = actions
    .filter(({ kind }) => kind === 'handoff_group')
    .map((action) => ({
      action,
      rows: action.covers.flatMap((id) => entries.filter((one) => one.handoff?.id === id)),
    }));
  const grouped = new Set(groups.flatMap(({ rows }) => rows));
  const urgent = entries.filter((entry) => needsPerson(entry) && !grouped.has(entry));
  const shown = new Set([...groups.map(({ action }) => action), ...[...grouped, ...urgent].map((one) => one.proposal)]);
  const requests = actions.filter(
    (action) => !shown.has(action) && !urgent.some(({ prompts }) => prompts.includes(action)),
  );
  const calm = entries.filter((entry) => !needsPerson(entry));
  return { groups, urgent, requests, calm, count: groups.length + urgent.length + requests.length };
}
