import type { PermissionLevel } from '../sessions/permissions.ts';
import type { Billing } from '../sessions/session.ts';
import type { Answer, Usage } from './completion.ts';
import type { ChildTask } from './observation.ts';

/**
 * - `agent`: a native coding job, with the CLI's own tools.
 * - `inference`: one completion, with none.
 * - `channel`: a conversation that a connected host claims and answers.
 */
export const JOB_MODES = ['agent', 'inference', 'channel'] as const;
export type JobMode = (typeof JOB_MODES)[number];

export type JobStatus =
  | 'queued'
  | 'running'
  | 'pause_requested'
  | 'paused'
  | 'cancel_requested'
  | 'canceled'
  | 'succeeded'
  | 'failed'
  | 'timed_out'
  | 'interrupted';

export const IN_PROGRESS: readonly JobStatus[] = ['running', 'pause_requested', 'cancel_requested'];
export const FINISHED: readonly JobStatus[] = ['succeeded', 'failed', 'timed_out', 'interrupted', 'canceled'];

/** What the next attempt runs on. It starts as the profile's, and a handoff or a fallback changes it. */
export interface JobRoute {
  worker: string;
  model: string | null;
  permissions: PermissionLevel;
  prefer_key: boolean;
}

export interface JobError {
  /** A failure kind such as `rate_limit`, or a code such as `CLI_MISSING`. */
  code: string;
  message: string;
  /** For a limit: when it resets, if that is known. */
  resets_at?: string | null;
}

export interface Job {
  id: string;
  title: string;
  mode: JobMode;
  profile: string;
  /** `token:NAME`, or `person`. A token sees only its own jobs. */
  client: string;
  status: JobStatus;
  /** Why it is paused. Only a `limit` ends by itself, at `retryAt`. */
  paused_for: 'person' | 'limit' | 'needs_you' | null;
  retryAt: string | null;
  /** False while a caller waits for the answer. Such a job never parks, as nobody would get its result. */
  background: boolean;
  route: JobRoute;
  directory: string;
  /** Jobs with the same name here share one git worktree. Null when the profile gives none. */
  worktree: string | null;
  /** The agent's session that the next attempt continues. */
  session_id: string | null;
  attempts: number;
  limits_met: number;
  has_images: boolean;
  /** The workflow step that it performs. */
  step: { run_id: string; step_id: string } | null;
  error: JobError | null;
  created_at: string;
  updated_at: string;
}

export interface Attempt {
  job_id: string;
  number: number;
  /** A report that does not carry this is from an attempt that has been replaced. */
  fence: string;
  /** An agent, or the id of a host. */
  worker: string;
  model: string | null;
  /** For a completion that was answered, which leaves no transcript to tell who paid, and whom. */
  billing?: Billing;
  vendor?: string;
  session_id: string | null;
  status: JobStatus;
  started_at: string;
  ended_at: string | null;
  /** For a host: when it loses the job, unless it reports again. */
  lease_until: string | null;
  /** For a CLI: what identifies its process, should the relay crash. */
  process: { pid: number; stamp: string | null } | null;
  children: ChildTask[];
  usage: Usage | null;
  error: JobError | null;
}

export interface JobMessage {
  role: 'user' | 'assistant';
  text: string;
  at: string;
  /** A user's message that no agent has taken in yet. */
  queued: boolean;
  /** A handoff's instructions, which mean nothing to a new session. */
  of_handoff?: boolean;
}

/** How an attempt ended, before the job's own state has had its say. */
export type Ending =
  | { is: 'answered'; answer: Answer }
  | { is: 'failed' | 'timed_out' | 'interrupted'; error: JobError }
  | { is: 'needs_you'; error: JobError; answer?: Answer }
  | { is: 'stopped' };

/** A job's observations have this in place of a session's key. */
export const jobKey = (id: string) => `job:${id}`;
