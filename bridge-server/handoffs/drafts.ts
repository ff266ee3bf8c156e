import { advise } from '../../shared/handoffs/advice.ts';
import { openCase } from '../../shared/handoffs/handoff.ts';
import { proposeHandoff } from '../../shared/handoffs/propose.ts';
import { FAILURE_WORDS, isClaim, type Session } from '../../shared/sessions/session.ts';
import type { Call, Changes, State } from '../../shared/state.ts';
import { after, MINUTE } from '../../shared/time.ts';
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
  if (!advice.target) {
    const { now: at, actor } = call;
    return {
      events: [{ at, category: 'relay', kind: 'no_route', actor, session_key: session.key, summary: advice.message }],
    };
  }
  const stopped = `${session.block.model ?? 'The model'} stopped (${FAILURE_WORDS[session.block.reason]})`;
  const reason = `${stopped}, and ${advice.target} is the most preferred route that is ready.`;
  return proposeHandoff(state, session, { target: advice.target, reason }, call, !history).changes;
}

/** Gives a function that answers a new block with the best proposal, so that no browser agent is needed. */
export function drafter(core: Core, sources: Sources) {
  // Proposals are kept for good, and anyone on the machine can make a claim.
  const mayDraftForClaim = rateLimit(60, MINUTE);
  return async (sessionKey: string, history: boolean): Promise<void> => {
    await sources.routesReady();
    await core.change('relay', (call) => {
      const session = core.state.session(sessionKey);
      return session && (!isClaim(session) || mayDraftForClaim())
        ? draft(core.state, session, history, call)
        : undefined;
    });
  };
}
