import type { JournalEvent } from '../../shared/events.ts';
import { draftAfterReset, draftHandoff, proposalFor, whyNoProposal } from '../../shared/handoffs/draft.ts';
import { UNWANTED } from '../../shared/handoffs/end.ts';
import { type Case, statusOf } from '../../shared/handoffs/handoff.ts';
import { isClaim, type Session } from '../../shared/sessions/session.ts';
import type { State } from '../../shared/state.ts';
import { iso, MINUTE } from '../../shared/time.ts';
import type { Sources } from '../sessions/sources.ts';
import { rateLimit } from '../setup/timers.ts';
import type { Core } from '../store/core.ts';
import { isStorageFault } from '../store/storage-fault.ts';

/** Whether a proposal went stale, as when the agent tried again and is still blocked. */
function wentStale(proposal: Case): boolean {
  const { handoff, action, session } = proposal;
  if (statusOf(proposal, iso(Date.now())) !== 'superseded') return false;
  const wasUnwanted = Object.values(UNWANTED).includes(handoff.outcome ?? '');
  return !wasUnwanted || (session.block?.last_failed_at ?? '') > action.created_at;
}

/** The event that raised a session's block, if neither a proposal nor the reason for none has followed it. */
function unanswered(state: State, session: Session | undefined): JournalEvent[] {
  if (session?.status !== 'blocked' || proposalFor(state, session) || whyNoProposal(state, session)) return [];
  return state.events({ categories: ['relay'], kinds: ['blocked'], session_key: session.key, limit: 1 });
}

function owedTo(state: State, session: Session | undefined): { history: boolean } | undefined {
  if (session?.status !== 'blocked' || session.dismissed) return undefined;
  const proposal = proposalFor(state, session);
  if (proposal) return wentStale(proposal) && !whyNoProposal(state, session) ? { history: false } : undefined;
  const [raised] = unanswered(state, session);
  return raised && { history: raised.data?.history === true };
}

/** Answers a block with the best proposal, so that no browser agent is needed. */
export function drafter(core: Core, sources: Sources) {
  const { state } = core;
  // Proposals are kept for good, and anyone on the machine can make a claim.
  const mayDraftForClaim = rateLimit(60, MINUTE);

  /** Sessions whose proposal the database refused. */
  const unstored = new Set<string>();

  /** Does nothing unless the session is owed a proposal, so it may be called whenever that might be so. */
  async function forBlock(sessionKey: string): Promise<void> {
    unstored.delete(sessionKey);
    if (!owedTo(state, state.session(sessionKey))) return;
    await sources.routesReady();
    try {
      await core.change('relay', (call) => {
        const session = state.session(sessionKey);
        const owed = owedTo(state, session);
        return session && owed && (!isClaim(session) || mayDraftForClaim())
          ? draftHandoff(state, session, owed.history, call)
          : undefined;
      });
    } catch (error) {
      if (isStorageFault(error)) unstored.add(sessionKey);
      throw error;
    }
  }

  /** A proposal follows its block in a later commit, and the last relay may have stopped between the two. */
  async function leftUnanswered(): Promise<JournalEvent[]> {
    const left = state.sessions().flatMap((session) => unanswered(state, session));
    await sources.ready;
    return left.filter(({ id, session_key }) => unanswered(state, state.session(session_key ?? ''))[0]?.id === id);
  }

  // It starts from the beginning of time, so that a reset is noticed even if the relay was down for it.
  let lookedAt = '';

  async function afterResets(): Promise<void> {
    const now = iso(Date.now());
    const resets = state.cooldowns().filter(({ until, estimated }) => !estimated && until > lookedAt && until <= now);
    lookedAt = now;
    if (!resets.length) return;
    await sources.routesReady();
    const waited = ({ block }: Session) => block && resets.some(({ until }) => block.since < until);
    for (const { key } of state.sessions().filter((session) => !isClaim(session) && waited(session))) {
      await core.change('relay', (call) => {
        const session = state.session(key);
        return session && draftAfterReset(state, session, call);
      });
    }
  }

  return {
    forBlock,
    afterResets,
    leftUnanswered,
    storeRefused: () => Promise.all([...unstored].map(forBlock)),
  };
}
