import { decision } from '../approvals/action.ts';
import { isResting } from '../sessions/session.ts';
import type { Call, Changes } from '../state.ts';
import { after, HOUR, MINUTE } from '../time.ts';
import type { Case } from './handoff.ts';

export const RESUME_LIFETIME = 12 * HOUR;

/** Claude Code continues by itself 50 to 95 s after a reset. */
const OWN_CONTINUATION_GRACE = 2.5 * MINUTE;

/**
 * Whether a scheduled handoff should start. `dueFor` is how long this run of the relay has been awake to see it due:
 * after a sleep, the agent's own timer fires as late as ours.
 */
export function shouldStart({ handoff, session }: Case, continuesByItself: boolean, dueFor: number): boolean {
  if (handoff.starts_at === null) return true;
  // It waits for the target's reset, not its own, so it is only left to finish its turn.
  if (handoff.block_since === null) return isResting(session);
  // It is trying again by itself. An answer will supersede the handoff.
  if (session.status !== 'blocked') return false;
  return !continuesByItself || dueFor >= OWN_CONTINUATION_GRACE;
}

/** The continuation and the Resume nonce that fit the session as it is now. */
export function wayToContinue({ handoff: { continuation }, session }: Case, call: Call) {
  const kind = continuation.or_launch && session.pid === null ? 'launch' : continuation.kind;
  return { continuation: { ...continuation, kind }, resume_nonce: kind === 'launch' ? call.uuid() : null };
}

/** From here on it is an executed handoff that the relay resumes by itself. */
export function release(subject: Case, call: Call): Changes | undefined {
  const { handoff, action } = subject;
  if (handoff.stage !== 'scheduled' || !handoff.plan) return undefined;
  const { continuation, resume_nonce } = wayToContinue(subject, call);
  const resume_expires_at = after(call.now, RESUME_LIFETIME);
  const plan = { ...handoff.plan, executed_at: call.now, resume_nonce, resume_expires_at };
  return {
    handoffs: [{ ...handoff, continuation, stage: 'executed', plan }],
    events: [decision(action, call, 'due', action.title)],
  };
}
