import { decision, reject, withdraw } from '../approvals/action.ts';
import { Refusal } from '../refusal.ts';
import type { Session } from '../sessions/session.ts';
import { type Call, type Changes, merge } from '../state.ts';
import { type Case, forkKey, statusOf } from './handoff.ts';

/** Ends an executed handoff. Its resume nonce dies with it. */
export function conclude(
  { handoff, action }: Case,
  stage: 'verified' | 'failed' | 'superseded' | 'rejected' | 'expired',
  outcome: string,
  call: Call,
): Changes {
  const plan = handoff.plan && { ...handoff.plan, resume_nonce: null };
  return { handoffs: [{ ...handoff, stage, plan, outcome }], events: [decision(action, call, stage, outcome)] };
}

/** Why a handoff is superseded when nobody wants it. Only a new failure brings another. */
export const UNWANTED = {
  dismissed: 'The session was dismissed',
  forgotten: 'The session has been quiet for too long',
};

export function supersede(subject: Case, why: string, call: Call): Changes {
  if (subject.handoff.stage) return conclude(subject, 'superseded', why, call);
  return merge(withdraw(subject.action, why, call), { handoffs: [{ ...subject.handoff, outcome: why }] });
}

/** From here on the agent's hooks refuse the session's prompts and tools. */
export function fence(session: Session, successor: string, now: string): Session {
  return { ...session, continued_in: successor, status: 'handed_off', status_since: now, updated_at: now };
}

export function unfence(session: Session, now: string): Session {
  const resting = session.pid === null ? 'ended' : 'idle';
  return { ...session, continued_in: null, status: session.block ? 'blocked' : resting, status_since: now };
}

/** Says no at any point before the launch. */
export function rejectHandoff(subject: Case, call: Call): Changes {
  if (!subject.handoff.stage) return reject(subject.action, call);
  const status = statusOf(subject, call.now);
  if (status === 'executed' || status === 'scheduled') {
    return conclude(subject, 'rejected', 'Cancelled before it was resumed', call);
  }
  throw new Refusal('ALREADY_DECIDED', `${subject.handoff.id} is already ${status}.`, 'Look at what is open now.');
}

export function holdsFence({ handoff, session }: Case): boolean {
  return session.continued_in !== null && session.continued_in === forkKey(handoff);
}

/** Lets the old session work again. */
export function takeBack(subject: Case, call: Call): Changes {
  const why = 'The old session was taken back';
  const ended =
    subject.handoff.stage === 'launched'
      ? conclude(subject, 'rejected', why, call)
      : { events: [decision(subject.action, call, 'taken_back', why)] };
  return merge(ended, { sessions: [unfence(subject.session, call.now)] });
}
