import { decision, judgeNonce, type NonceVerdict, spend } from '../approvals/action.ts';
import { Refusal } from '../refusal.ts';
import type { Call, Outcome, State } from '../state.ts';
import { after } from '../time.ts';
import { type Case, requireCase, statusOf } from './handoff.ts';
import { requireUnpaused } from './lockdown.ts';
import { requireTarget } from './routes.ts';
import { RESUME_LIFETIME, wayToContinue } from './schedule.ts';

const WAIT_FOR_TOKEN = 'Call get_handoff with wait_seconds; it gives the approval_token once the person approves.';

const BAD_NONCE: Record<Exclude<NonceVerdict, 'valid' | 'spent'>, [code: string, message: string, hint: string]> = {
  unapproved: ['APPROVAL_REQUIRED', 'The person has not approved this handoff.', WAIT_FOR_TOKEN],
  forged: ['STALE_APPROVAL', 'That token was not issued for this handoff.', WAIT_FOR_TOKEN],
  other_revision: ['STALE_APPROVAL', 'The handoff was edited after that approval.', WAIT_FOR_TOKEN],
  expired: ['STALE_APPROVAL', 'The approval ran out after 15 minutes.', 'Propose the handoff again.'],
};

function refusal({ action }: Case, call: Call, code: string, message: string, hint: string): Refusal {
  return new Refusal(code, message, hint, decision(action, call, 'execution_refused', message, { code }));
}

/** The route may have cooled, or the conversation grown, since the person said yes. */
export function recheckRoute(state: State, { session, handoff }: Case, now: string): void {
  requireTarget(state, session, handoff, now);
}

/**
 * Spends the approval and records the plan. Repeating the call changes nothing more.
 * A `queued` handoff is resumed by the relay, in its turn.
 */
export function executeHandoff(
  state: State,
  id: string,
  nonce: string,
  call: Call,
  queued = false,
): Outcome<{ repeated: boolean }> {
  const subject = requireCase(state, id);
  const { handoff, action } = subject;
  const status = statusOf(subject, call.now);
  if (status === 'rejected') {
    const hint = 'Ask what they would prefer before you propose again.';
    throw refusal(subject, call, 'HANDOFF_REJECTED', 'The person rejected this handoff.', hint);
  }
  if (status === 'superseded') {
    const message = `This handoff no longer stands: ${handoff.outcome}.`;
    throw refusal(subject, call, 'HANDOFF_SUPERSEDED', message, 'get_session shows what is open now.');
  }

  const verdict = judgeNonce(action, nonce, call.now);
  if (verdict === 'spent') {
    const repeat = decision(action, call, 'execution_repeated', 'The approval was already spent; nothing ran again');
    return { value: { repeated: true }, changes: { events: [repeat] } };
  }
  if (verdict !== 'valid') throw refusal(subject, call, ...BAD_NONCE[verdict]);
  try {
    requireUnpaused(state);
    recheckRoute(state, subject, call.now);
  } catch (error) {
    throw error instanceof Refusal ? refusal(subject, call, error.code, error.message, error.hint) : error;
  }

  const unattended = queued || handoff.starts_at !== null;
  const { continuation, resume_nonce } = wayToContinue(subject, call);
  const plan = {
    executed_at: call.now,
    fork_id: continuation.transfer?.session_id ?? call.uuid(),
    resume_nonce,
    resume_expires_at: after(call.now, RESUME_LIFETIME),
    prepared: false,
    unattended,
    launch: null,
  };
  return {
    value: { repeated: false },
    changes: {
      actions: [spend(action)],
      handoffs: [{ ...handoff, continuation, stage: unattended ? 'scheduled' : 'executed', plan }],
      events: [
        decision(action, call, 'executed', action.title, {
          plan: continuation.kind,
          starts_at: handoff.starts_at,
        }),
      ],
    },
  };
}
