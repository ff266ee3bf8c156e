import { folderName } from '../text.ts';

export const FAILURE_KINDS = [
  'rate_limit',
  'billing_error',
  'account_on_hold',
  'authentication_failed',
  'overloaded',
  'server_error',
  'model_not_found',
  'max_output_tokens',
  'context_overflow',
  'unknown',
] as const;
export type FailureKind = (typeof FAILURE_KINDS)[number];

export const FAILURE_WORDS: Record<FailureKind, string> = {
  rate_limit: 'rate limit',
  billing_error: 'billing problem',
  account_on_hold: 'account on hold',
  authentication_failed: 'sign-in refused',
  overloaded: 'model overloaded',
  server_error: 'server error',
  model_not_found: 'model not found',
  max_output_tokens: 'output limit',
  context_overflow: 'context overflow',
  unknown: 'unknown error',
};

export type Status = 'running' | 'idle' | 'waiting' | 'retrying' | 'blocked' | 'handed_off' | 'ended';
export type Billing = 'flat' | 'metered' | 'unknown';

/** What a failure stops: every model on the account, one model, or only this conversation. */
export type Reach = 'account' | 'model' | 'session';

export interface Block {
  reason: FailureKind;
  reach: Reach;
  message: string;
  model: string | null;
  /** When it began. Further failures of the same kind belong to the same block. */
  since: string;
  last_failed_at: string;
  resets_at: string | null;
  /** Whether its `blocked` event has gone out. Each block has one. */
  raised: boolean;
}

/** What a source may learn about a session, in any order. */
export interface Facts {
  active_model: string | null;
  active_provider: string | null;
  workdir: string | null;
  task: string | null;
  context_tokens: number | null;
  context_window: number | null;
  /** Which of the provider's accounts pays. Sessions on one account share its cooldowns. */
  account: string | null;
  /** In the agent's own words. */
  permission_mode: string | null;
  /** The process that has the session open. */
  pid: number | null;
  /** The session that this is a copy of, and since when, where the agent chose the copy's id itself. */
  forked_from?: { id: string; at: string };
  /** The router's profile, for a session that runs through one. */
  profile?: string;
  /** The job that it is an attempt of. Only the queue resumes such a session. */
  job: { id: string; client: string } | null;
  /** A test session: it never notifies or prompts, and is not listed once it ends. */
  rehearsal: boolean;
  /** Notes that only the session's adapter reads. New keys are added to the old. */
  native: Record<string, unknown>;
}

export interface Identity {
  /** The agent's own session id. */
  id: string;
  source: string;
  /** `local` for what the relay saw itself, `claim` for reports without a token, else `token/NAME`. */
  realm: string;
}

export interface Session extends Identity, Facts {
  key: string;
  status: Status;
  status_since: string;
  /** What it waits for, or which retry it is on. */
  detail: string | null;
  /** Stays through further attempts, until a model answers. */
  block: Block | null;
  last_answer: { at: string; model: string | null } | null;
  /** Rises whenever the conversation grows. */
  progress: number;
  /** The key of the session that took over. */
  continued_in: string | null;
  dismissed: boolean;
  updated_at: string;
}

export function sessionKey({ id, source, realm }: Identity): string {
  return `${realm === 'local' ? source : realm}:${id}`;
}

export function newSession(identity: Identity, at: string): Session {
  return {
    ...identity,
    key: sessionKey(identity),
    status: 'idle',
    status_since: at,
    detail: null,
    block: null,
    last_answer: null,
    progress: 0,
    continued_in: null,
    dismissed: false,
    updated_at: at,
    active_model: null,
    active_provider: null,
    workdir: null,
    task: null,
    context_tokens: null,
    context_window: null,
    account: null,
    permission_mode: null,
    pid: null,
    job: null,
    rehearsal: false,
    native: {},
  };
}

export function isClaim(session: Identity): boolean {
  return session.realm === 'claim';
}

/** The name that a person knows a session by. */
export function sessionName(session: { id: string; workdir: string | null }): string {
  return session.workdir ? folderName(session.workdir) : session.id.slice(0, 12);
}

/** No turn is under way. */
export function isResting({ status }: Session): boolean {
  return status === 'idle' || status === 'ended' || status === 'blocked';
}
