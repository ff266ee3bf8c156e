import { Refusal } from '../refusal.ts';
import { FAILURE_WORDS, type Session } from '../sessions/session.ts';
import { type Call, type Changes, merge, type State } from '../state.ts';
import { after, MINUTE } from '../time.ts';
import { advise } from './advice.ts';
import { type Case, caseOf, openCase } from './handoff.ts';
import { proposeHandoff } from './propose.ts';

/** A block from before the relay started gets a proposal only if someone is likely to be waiting on it. */
function isStillWanted({ pid, updated_at }: Session, now: string): boolean {
  return pid !== null || updated_at > after(now, -15 * MINUTE);
}

/** The relay's own proposal for a blocked session, or an event that says why it has none. */
export function draftHandoff(state: State, session: Session, history: boolean, call: Call): Changes | undefined {
  const advice = advise(state, session, call.now);
  if (!advice || !session.block || openCase(state, session.key, call.now)) return undefined;
  if (history && !isStillWanted(session, call.now)) return undefined;
  const noRoute = (summary: string): Changes => ({
    events: [
      { at: call.now, category: 'relay', kind: 'no_route', actor: call.actor, session_key: session.key, summary },
    ],
  });
  if (!advice.target) return noRoute(advice.message);
  const stopped = `${session.block.model ?? 'The model'} stopped (${FAILURE_WORDS[session.block.reason]})`;
  const reason = `${stopped}, and this is the most preferred route that is ready.`;
  try {
    return proposeHandoff(state, session, { target: advice.target, reason }, call, !history).changes;
  } catch (error) {
    // Only reading the conversation shows that it cannot be carried.
    if (error instanceof Refusal) return noRoute(`${error.message} ${error.hint}`);
    throw error;
  }
}

/** The latest proposal for the session's present block. */
export function proposalFor(state: State, { key, block }: Session): Case | undefined {
  const latest = caseOf(state, state.latestHandoff(key));
  return block && latest?.handoff.block_since === block.since ? latest : undefined;
}

/** The reason that was given, if the session's present block got no proposal, or its latest failure no new one. */
export function whyNoProposal(state: State, session: Session): string | undefined {
  const { block } = session;
  if (!block) return undefined;
  const proposedAt = proposalFor(state, session)?.action.created_at;
  const moments = proposedAt ? [proposedAt, block.last_failed_at] : [block.since];
  const [told] = state.events({ categories: ['relay'], kinds: ['no_route'], session_key: session.key, limit: 1 });
  return told && moments.every((moment) => told.at >= moment) ? told.summary : undefined;
}

/** A block that nothing could help, as when both vendors were limited, gets its proposal once a route has reset. */
export function draftAfterReset(state: State, session: Session, call: Call): Changes | undefined {
  const target = advise(state, session, call.now)?.target;
  if (!target || session.dismissed || !whyNoProposal(state, session)) return undefined;
  const drafted = draftHandoff(state, session, false, call);
  if (!drafted?.handoffs) return undefined;
  const about = { at: call.now, category: 'relay', actor: call.actor, session_key: session.key } as const;
  const summary = `The limit on ${target} has reset. Approve to continue there`;
  return merge(drafted, { events: [{ ...about, kind: 'route_reset', summary }] });
}
