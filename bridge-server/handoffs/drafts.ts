import { advise } from '../../shared/handoffs/advice.ts';
import { caseOf, openCase, statusOf } from '../../shared/handoffs/handoff.ts';
import { proposeHandoff } from '../../shared/handoffs/propose.ts';
import { Refusal } from '../../shared/refusal.ts';
import { FAILURE_WORDS, isClaim, type Session } from '../../shared/sessions/session.ts';
import type { Call, Changes, State } from '../../shared/state.ts';
import { after, iso, MINUTE } from '../../shared/time.ts';
import type { Sources } from '../sessions/sources.ts';
import { rateLimit } from '../setup/timers.ts';
import type { Core } from '../store/core.ts';

/** A block from before the relay started gets a proposal only if someone is likely to be waiting on it. */
function isStillWanted({ pid, updated_at }: Session, now: string): boolean {
  return pid !== null || updated_at > after(now, -15 * MINUTE);
}

function draft(state: State, session: Session, history: boolean, call: Call): Changes | undefined {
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

/** Whether the proposal for this very block went stale, as when the agent tried again and failed again. */
function wentStale(state: State, session: Session | undefined): boolean {
  const latest = session && caseOf(state, state.latestHandoff(session.key));
  const isForThisBlock = latest?.handoff.block_since === session?.block?.since;
  return latest !== undefined && isForThisBlock && statusOf(latest, iso(Date.now())) === 'superseded';
}

/** Answers a block with the best proposal, so that no browser agent is needed. */
export function drafter(core: Core, sources: Sources) {
  const { state } = core;
  // Proposals are kept for good, and anyone on the machine can make a claim.
  const mayDraftForClaim = rateLimit(60, MINUTE);

  async function forBlock(sessionKey: string, history: boolean): Promise<void> {
    await sources.routesReady();
    await core.change('relay', (call) => {
      const session = state.session(sessionKey);
      return session && (!isClaim(session) || mayDraftForClaim()) ? draft(state, session, history, call) : undefined;
    });
  }

  return {
    forBlock,
    again: async (sessionKey: string) =>
      wentStale(state, state.session(sessionKey)) ? forBlock(sessionKey, false) : undefined,
  };
}
