import type { NewEvent } from '../events.ts';
import { Refusal } from '../refusal.ts';
import type { Call, Changes, State } from '../state.ts';
import { after, isSetBack, MINUTE } from '../time.ts';

export const APPROVAL_LIFETIME = 15 * MINUTE;

/** 1 is reversible. 2 touches money, production or deletion. */
export type Tier = 1 | 2;
export type ActionStatus = 'pending' | 'approved' | 'spent' | 'rejected' | 'withdrawn' | 'expired';
/** What a yes should do: only approve, or also carry the action through. */
export type Intent = 'approve' | 'approve_and_run';

export interface Field {
  label: string;
  value: string;
}

/** What the person consents to. Approvers show `title` and `fields` whole, and their proof covers all of it. */
export interface Terms {
  tier: Tier;
  title: string;
  fields: Field[];
  payload: unknown;
  /** Other actions that a yes or a no to this one also answers. */
  covers?: string[];
}

export interface Action extends Terms {
  id: string;
  kind: string;
  session_key: string | null;
  /** Whose job or run it is about. Other clients' tokens see neither it nor its events. */
  client?: string;
  proposer: string;
  created_at: string;
  revision: number;
  status: ActionStatus;
  /** Whether approvers ask about it unprompted. */
  announce: boolean;
  /** Set when someone pressed Approve, which asks an approver for proof. */
  requested: Intent | null;
  nonce: string | null;
  /** Nonces of earlier revisions, kept to tell a stale approval from a forged one. */
  voided: string[];
  approved_at?: string;
  expires_at: string | null;
}

export function decision(
  about: Pick<Action, 'id' | 'session_key' | 'revision' | 'client'>,
  call: Call,
  kind: string,
  summary: string,
  data?: Record<string, unknown>,
): NewEvent {
  const { id, session_key, revision, client } = about;
  const { now: at, actor } = call;
  const details = { action_id: id, revision, ...(client && { client }), ...data };
  return { at, category: 'decision', kind, actor, session_key, summary, data: details };
}

/** Time ends an approval whether or not anyone has recorded that yet. */
export function statusAt(action: Action, now: string): ActionStatus {
  if (action.status === 'approved' && isSetBack(action.approved_at ?? now, now)) return 'expired';
  const open = action.status === 'pending' || action.status === 'approved';
  return open && action.expires_at !== null && action.expires_at <= now ? 'expired' : action.status;
}

export function isOpen(action: Action, now: string): boolean {
  const status = statusAt(action, now);
  return status === 'pending' || status === 'approved';
}

/** Those that still wait for a decision, oldest first. */
export function pendingActions(state: State, now: string): Action[] {
  return state.openActions().filter((action) => statusAt(action, now) === 'pending');
}

/** The standing consents of one kind that are in force. */
export function approvedActions(state: State, kind: string, now: string): Action[] {
  return state.openActions().filter((action) => action.kind === kind && statusAt(action, now) === 'approved');
}

/** The ids of those that a group among them answers for. They are not asked about by themselves. */
export function coveredAmong(actions: Pick<Action, 'covers'>[]): Set<string> {
  return new Set(actions.flatMap(({ covers = [] }) => covers));
}

function change(action: Action, call: Call, kind: string, summary: string, data?: Record<string, unknown>): Changes {
  return { actions: [action], events: [decision(action, call, kind, summary, data)] };
}

function requireStatus(action: Action, call: Call, ...allowed: ActionStatus[]): void {
  const status = statusAt(action, call.now);
  if (allowed.includes(status)) return;
  const state = status === 'spent' ? 'carried out' : status;
  throw new Refusal('ALREADY_DECIDED', `${action.id} is already ${state}.`, 'Look at what is open now.');
}

export function requireRevision(action: Action, revision: number, record?: NewEvent): void {
  if (revision === action.revision) return;
  const message = `${action.id} is at revision ${action.revision}, not ${revision}.`;
  throw new Refusal('STALE_APPROVAL', message, 'Read it again, then decide.', record);
}

type Draft = Terms & Pick<Action, 'id' | 'kind' | 'session_key' | 'client' | 'announce' | 'expires_at'>;

export function newAction(draft: Draft, call: Call): Action {
  const fresh = { revision: 1, status: 'pending', requested: null, nonce: null } as const;
  return { ...draft, ...fresh, voided: [], proposer: call.actor, created_at: call.now };
}

export function propose(action: Action, call: Call): Changes {
  return change(action, call, 'proposed', action.title, { tier: action.tier, fields: action.fields });
}

/** Any edit raises the revision, voids the approval and cancels an open prompt. */
export function revise(action: Action, terms: Terms, call: Call): Changes {
  requireStatus(action, call, 'pending', 'approved');
  const voided = action.nonce ? [...action.voided, action.nonce] : action.voided;
  const reset = { status: 'pending', requested: null, nonce: null, expires_at: null } as const;
  const revised = { ...action, ...terms, ...reset, voided, revision: action.revision + 1 };
  return change(revised, call, 'edited', terms.title, { tier: terms.tier, fields: terms.fields });
}

export function requestApproval(action: Action, revision: number, intent: Intent, call: Call): Changes {
  requireStatus(action, call, 'pending');
  requireRevision(action, revision);
  return change({ ...action, requested: intent }, call, 'approval_requested', action.title, { intent });
}

/** The caller has checked an approver's proof over `digest`. */
export function approve(action: Action, digest: string, call: Call): Changes {
  requireStatus(action, call, 'pending');
  // An action with an end of its own, such as a grant, keeps it.
  const expires_at = action.expires_at ?? after(call.now, APPROVAL_LIFETIME);
  const consent = { nonce: call.uuid(), approved_at: call.now, expires_at };
  const approved: Action = { ...action, ...consent, status: 'approved', requested: null };
  return change(approved, call, 'approved', action.title, { digest });
}

export function reject(action: Action, call: Call): Changes {
  requireStatus(action, call, 'pending', 'approved');
  return change({ ...action, status: 'rejected', requested: null }, call, 'rejected', action.title);
}

export function withdraw(action: Action, why: string, call: Call): Changes {
  return change({ ...action, status: 'withdrawn', requested: null }, call, 'superseded', why);
}

export function expire(action: Action, call: Call): Changes {
  return change({ ...action, status: 'expired', requested: null }, call, 'expired', action.title);
}

export type NonceVerdict = 'valid' | 'spent' | 'unapproved' | 'forged' | 'other_revision' | 'expired';

export function judgeNonce(action: Action, nonce: string, now: string): NonceVerdict {
  if (action.voided.includes(nonce)) return 'other_revision';
  if (action.nonce === null) return 'unapproved';
  if (action.nonce !== nonce) return 'forged';
  if (action.status === 'spent') return 'spent';
  return statusAt(action, now) === 'approved' ? 'valid' : 'expired';
}

export function spend(action: Action): Action {
  return { ...action, status: 'spent', expires_at: null };
}
