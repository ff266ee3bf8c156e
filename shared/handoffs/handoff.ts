import { type Action, type ActionStatus, type Field, type Intent, statusAt, type Tier } from '../approvals/action.ts';
import { Refusal } from '../refusal.ts';
import { type Session, sessionKey } from '../sessions/session.ts';
import type { State } from '../state.ts';
import { isSetBack } from '../time.ts';
import type { Transfer, TransferSummary } from './transfer.ts';

export type HandoffStatus =
  | 'pending_approval'
  | 'approved'
  | 'executed'
  | 'scheduled'
  | 'launched'
  | 'verified'
  | 'rejected'
  | 'superseded'
  | 'expired'
  | 'failed';

export type When = 'now' | 'at_reset';

/** How an agent would carry on, as its adapter sees it. The person approves all of it. */
export interface Continuation {
  /**
   * - `launch`: the relay starts the agent.
   * - `pin`: the relay switches the model of the process that is already running.
   * - `requeue`: the session is a job's, and the queue runs it again.
   * - `notify`: the agent asks, and switches by itself.
   */
  kind: 'launch' | 'pin' | 'requeue' | 'notify';
  /** True for a pin that becomes a launch if its process has gone by then. */
  or_launch?: boolean;
  permission_mode: string | null;
  /** Arguments that keep the old process's restrictions. */
  restrictions: string[];
  /** What the approver should also show. */
  fields: Field[];
  /** True when the agent is sent no message. */
  silent?: boolean;
  /** What to exit first, where the old process cannot be fenced. */
  notice?: string;
  /** Present when the conversation is rewritten as a new session, for another agent or to cut it down. */
  transfer?: Transfer;
}

export interface Plan {
  executed_at: string;
  /** The id that the conversation gets if it has to continue in a copy. */
  fork_id: string;
  /** The second nonce. Null once spent. No tool returns it. */
  resume_nonce: string | null;
  resume_expires_at: string;
  /** Whether what execution does outside the relay, such as putting a transcript in place, is done. */
  prepared: boolean;
  /** Whether the relay resumes it, with no press of Resume. */
  unattended: boolean;
  launch: Launch | null;
}

export interface Launch {
  at: string;
  /** The session that should answer: the fork, or the old one where it continues in place. */
  session_key: string;
  /** The `bridgedeck resume` that runs the agent, and ends with it. */
  pid: number | null;
  /** Whether the message had to be sent a second time. There is no third. */
  resent?: boolean;
}

export interface Handoff {
  /** Also the id of its action. */
  id: string;
  session_key: string;
  /** The start of the block that it answers, if there is one. */
  block_since: string | null;
  from: string | null;
  target: string;
  /** The agent that runs the target. */
  target_source: string;
  reason: string;
  note: string;
  allow_metered: boolean;
  /** The reset that it waits for. Null for "now". */
  starts_at: string | null;
  /** When to offer the way back, until that is done. */
  return_at: string | null;
  /** All the new text that the agent will receive. */
  instructions: string;
  workdir: string | null;
  continuation: Continuation;
  /** Null until it is executed; until then its action has the status. */
  stage: Exclude<HandoffStatus, 'pending_approval' | 'approved'> | null;
  plan: Plan | null;
  /** The key of the session that answered. */
  successor: string | null;
  /** Why it ended as it did. */
  outcome: string | null;
}

export interface ResumeCommand {
  /** Quoted for the person's shell. */
  shell: string;
  /** What the person should know first, such as what to exit. */
  notice: string | null;
}

/** A handoff with what belongs to it. */
export interface Case {
  handoff: Handoff;
  action: Action;
  session: Session;
}

const STATUS_OF_ACTION: Record<ActionStatus, HandoffStatus> = {
  pending: 'pending_approval',
  approved: 'approved',
  spent: 'executed',
  rejected: 'rejected',
  withdrawn: 'superseded',
  expired: 'expired',
};

export function statusOf({ handoff, action }: Case, now: string): HandoffStatus {
  const plan = handoff.stage === 'executed' && handoff.plan;
  if (plan && (plan.resume_expires_at <= now || isSetBack(plan.executed_at, now))) return 'expired';
  return handoff.stage ?? STATUS_OF_ACTION[statusAt(action, now)];
}

export function isUnderway(status: HandoffStatus): boolean {
  return ['pending_approval', 'approved', 'executed', 'scheduled', 'launched'].includes(status);
}

export function forkKey({ plan, target_source }: Handoff): string | null {
  return plan && sessionKey({ id: plan.fork_id, source: target_source, realm: 'local' });
}

export function caseOf(state: State, handoff: Handoff | undefined): Case | undefined {
  const action = handoff && state.action(handoff.id);
  const session = handoff && state.session(handoff.session_key);
  return handoff && action && session ? { handoff, action, session } : undefined;
}

export function requireCase(state: State, id: string): Case {
  const found = caseOf(state, state.handoff(id));
  if (found) return found;
  const message = `No handoff has the id ${JSON.stringify(id)}.`;
  throw new Refusal('HANDOFF_NOT_FOUND', message, "get_session gives a session's open handoff_id.");
}

/** The session's handoff that has not ended yet. There is at most one. */
export function openCase(state: State, key: string, now: string): Case | undefined {
  const latest = caseOf(state, state.latestHandoff(key));
  return latest && isUnderway(statusOf(latest, now)) ? latest : undefined;
}

export interface HandoffView {
  id: string;
  session_id: string;
  session_key: string;
  revision: number;
  status: HandoffStatus;
  tier: Tier;
  from: string | null;
  target: string;
  reason: string;
  note: string;
  proposed_by: string;
  created_at: string;
  plan: Continuation['kind'];
  when: When;
  starts_at: string | null;
  /** What a transfer carries, shortens, drops and redacts. */
  transfer: Omit<TransferSummary, 'added'> | null;
  /** What the approver shows, with all text that the agent will receive. */
  preview: Field[];
  approval_requested: Intent | null;
  /** When the approval, or the chance to resume, runs out. */
  expires_at: string | null;
  successor: string | null;
  outcome: string | null;
}

const withoutText = ({ added: _, ...counts }: TransferSummary) => counts;

export function viewHandoff(subject: Case, now: string): HandoffView {
  const { handoff, action, session } = subject;
  const status = statusOf(subject, now);
  const deadlines: Partial<Record<HandoffStatus, string | null>> = {
    approved: action.expires_at,
    executed: handoff.plan?.resume_expires_at,
  };
  return {
    id: handoff.id,
    session_id: session.id,
    session_key: session.key,
    revision: action.revision,
    status,
    tier: action.tier,
    from: handoff.from,
    target: handoff.target,
    reason: handoff.reason,
    note: handoff.note,
    proposed_by: action.proposer,
    created_at: action.created_at,
    plan: handoff.continuation.kind,
    when: handoff.starts_at ? 'at_reset' : 'now',
    starts_at: handoff.starts_at,
    transfer: handoff.continuation.transfer ? withoutText(handoff.continuation.transfer.summary) : null,
    preview: action.fields,
    approval_requested: action.requested,
    expires_at: deadlines[status] ?? null,
    successor: handoff.successor,
    outcome: handoff.outcome,
  };
}
