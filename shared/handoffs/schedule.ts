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

/** From here on it is an executed handoff that the relay resumes by itself. */
export function release({ handoff, action }: Case, call: Call): Changes | undefined {
  if (handoff.stage !== 'scheduled' || !handoff.plan) return undefined;
  const plan = { ...handoff.plan, executed_at: call.now, resume_expires_at: after(call.now, RESUME_LIFETIME) };
  return { handoffs: [{ ...handoff, stage: 'executed', plan }], events: [decision(action, call, 'due', action.title)] };
}
