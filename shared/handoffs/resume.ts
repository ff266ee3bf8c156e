import { decision } from '../approvals/action.ts';
import { Refusal } from '../refusal.ts';
import type { Call, Changes } from '../state.ts';
import { fence } from './end.ts';
import { type Case, type HandoffStatus, type Plan, statusOf } from './handoff.ts';

function refusal({ action }: Case, call: Call, code: string, message: string, hint: string): Refusal {
  return new Refusal(code, message, hint, decision(action, call, 'resume_refused', message, { code }));
}

const NOT_RESUMABLE: Partial<Record<HandoffStatus, [code: string, hint: string]>> = {
  pending_approval: ['APPROVAL_REQUIRED', 'Approve it first.'],
  approved: ['APPROVAL_REQUIRED', 'Execute it first, as "bridgedeck resume" does without --dry-run.'],
  scheduled: ['SCHEDULED', 'The relay resumes it by itself. Rejecting it cancels that.'],
  launched: ['ALREADY_RESUMED', 'The agent runs in the terminal that was opened for it.'],
  verified: ['ALREADY_RESUMED', 'The agent has already carried on.'],
  rejected: ['HANDOFF_REJECTED', 'Propose a new handoff.'],
  superseded: ['HANDOFF_SUPERSEDED', 'Look at what is open now.'],
};

export function requirePlan(subject: Case, call: Call): Plan {
  const status = statusOf(subject, call.now);
  if (status === 'executed' && subject.handoff.plan) return subject.handoff.plan;
  const [code, hint] = NOT_RESUMABLE[status] ?? ['STALE_APPROVAL', 'Propose a new handoff.'];
  throw refusal(subject, call, code, `${subject.handoff.id} cannot be resumed: it is ${status}.`, hint);
}

/** Spends the second nonce, which allows one terminal to be opened. */
export function spendResume(subject: Case, nonce: string, call: Call): Changes {
  const plan = requirePlan(subject, call);
  if (plan.resume_nonce !== nonce) {
    const message = plan.resume_nonce ? 'That token was not issued for this plan.' : 'Resume was already used.';
    throw refusal(subject, call, 'STALE_APPROVAL', message, `Run "bridgedeck resume ${subject.handoff.id}".`);
  }
  return {
    handoffs: [{ ...subject.handoff, plan: { ...plan, resume_nonce: null } }],
    events: [decision(subject.action, call, 'resume_requested', subject.action.title)],
  };
}

/** The agent is starting as session `key`. Where that is a fork, the old session is fenced. */
export function markLaunched(subject: Case, key: string, pid: number | null, call: Call): Changes {
  const { handoff, action, session } = subject;
  const plan = { ...requirePlan(subject, call), resume_nonce: null, launch: { at: call.now, session_key: key, pid } };
  return {
    handoffs: [{ ...handoff, stage: 'launched', plan }],
    sessions: key === session.key ? [] : [fence(session, key, call.now)],
    events: [decision(action, call, 'launched', `Started on ${handoff.target}`, { session_key: key })],
  };
}
