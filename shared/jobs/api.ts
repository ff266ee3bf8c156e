import type { JournalEvent } from '../events.ts';
import type { Billing } from '../sessions/session.ts';
import type { Answer, CompletionRequest } from './completion.ts';
import type { Attempt, Job, JobMessage } from './job.ts';
import type { Profile } from './profile.ts';
import type { Verb } from './transitions.ts';

/** A profile's name in the OpenAI-compatible API. */
export const modelId = (profile: string) => `bridge/${profile}`;

/** The answer, with status 202, when the console asks for something that only the person can allow. */
export interface NeedsApproval {
  status: 'needs_approval';
  /** GET /v1/bridge/requests/:id waits for the decision, and gives `{status, result}`. */
  action_id: string;
}

export interface JobView extends Job {
  verbs: Verb[];
}

/** GET /v1/bridge/jobs/:id */
export interface JobDetail extends JobView {
  /** What the running attempt has said so far. */
  partial: string | null;
  result: Answer | null;
}

/** GET /v1/bridge/jobs/:id/messages */
export interface JobMessages {
  messages: JobMessage[];
  /** For a completion, until the retention ends. Its images have no data here. */
  request: CompletionRequest | null;
}

export type AttemptView = Omit<Attempt, 'fence' | 'process'>;

/** GET /v1/bridge/jobs/:id/audit. It is read in one transaction, so its parts agree. */
export interface JobAudit extends JobMessages {
  job: Job;
  attempts: AttemptView[];
  result: JobDetail['result'];
  observations: (JournalEvent & { hash: string })[];
}

export interface ProfileStatus extends Profile {
  /** What a job would run on, where `model` names none. */
  effective_model: string | null;
  /** Who pays. */
  billing: Billing;
  account: string | null;
  program: string | null;
  signed_in: boolean;
  login_command: string | null;
  /** The reset that its jobs wait for. */
  limited_until: string | null;
}

/** GET /v1/bridge/image-input/probes gives `{probes}`, the latest of each profile that has had one. */
export interface ImageProbe {
  profile: string;
  job_id: string;
  status: 'running' | 'verified' | 'failed';
  at: string;
}

export interface Host {
  id: string;
  name: string;
  seen_at: string;
}

/** GET /v1/bridge/status. With `?fresh=1` the CLIs are asked again. */
export interface BridgeStatus {
  /** Dispatch is on, and some profile is signed in. */
  ready: boolean;
  paused: boolean;
  base_url: string;
  last_event_id: number;
  /** The caller's own, by status. Finished jobs are not counted. */
  jobs: Partial<Record<Job['status'], number>>;
  hosts: Host[];
  profiles: ProfileStatus[];
  caller: { kind: string; scopes: readonly string[]; profiles: readonly string[] };
}
