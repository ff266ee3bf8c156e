import { Refusal } from '../refusal.ts';
import { after, MINUTE } from '../time.ts';
import { type Ending, FINISHED, type Job, type JobError, type JobStatus } from './job.ts';

export const VERBS = ['pause', 'resume', 'cancel', 'retry'] as const;
export type Verb = (typeof VERBS)[number];

const AFTER_VERB: Record<Verb, Partial<Record<JobStatus, JobStatus>>> = {
  pause: { queued: 'paused', running: 'pause_requested' },
  resume: { paused: 'queued' },
  cancel: { queued: 'canceled', paused: 'canceled', running: 'cancel_requested', pause_requested: 'cancel_requested' },
  retry: { failed: 'queued', interrupted: 'queued', timed_out: 'queued', canceled: 'queued' },
};

/** How long each automatic resume waits where no reset time is known. After the last, the job needs the person. */
const BACKOFF = [MINUTE, 5 * MINUTE, 15 * MINUTE];
const LIMITS = ['rate_limit', 'overloaded'];

export const isLimit = (error: JobError | null) => LIMITS.includes(error?.code ?? '');

export function withStatus(job: Job, status: JobStatus, more: Partial<Job> = {}): Job {
  const error = status === 'queued' ? null : job.error;
  return { ...job, status, paused_for: null, retryAt: null, error, ...more };
}

const hasSentImages = (job: Pick<Job, 'has_images' | 'attempts'>) => job.has_images && job.attempts > 0;

const notRepeated = () =>
  new Refusal('IMAGE_JOB_NOT_REPEATED', 'A job with images is not resumed or retried.', 'Submit it anew.');

/** A follow-up would resume a job that stopped short. */
export function takesFollowUps(job: Pick<Job, 'mode' | 'status' | 'has_images' | 'attempts'>): boolean {
  const stoppedShort = FINISHED.includes(job.status) && job.status !== 'succeeded';
  return job.mode !== 'inference' && !(stoppedShort && hasSentImages(job));
}

/** The verbs that a job takes now. A job that waits for a limit can also be paused, so that it stays paused. */
export function verbsFor(job: Job): Verb[] {
  return VERBS.filter((verb) => {
    if (verb === 'pause' && job.paused_for === 'limit') return true;
    const next = AFTER_VERB[verb][job.status];
    return next !== undefined && !(next === 'queued' && hasSentImages(job));
  });
}

export function obey(job: Job, verb: Verb): Job {
  const possible = verbsFor(job);
  if (!possible.includes(verb)) {
    if (AFTER_VERB[verb][job.status]) throw notRepeated();
    const hint = possible.length ? `It can ${possible.join(' or ')}.` : 'Send it a follow-up, or start a new job.';
    throw new Refusal('INVALID_TRANSITION', `${job.id} is ${job.status}, so it cannot ${verb}.`, hint);
  }
  const next = withStatus(job, AFTER_VERB[verb][job.status] ?? 'paused');
  if (next.status === 'paused') return { ...next, paused_for: 'person' };
  if (next.status !== 'queued') return next;
  // Whoever waited for the first answer has gone by now.
  return { ...next, limits_met: 0, background: true, session_id: verb === 'retry' ? null : job.session_id };
}

/** A finished job starts again. Any other holds the message for its next attempt. */
export function takeFollowUp(job: Job): Job {
  if (job.mode === 'inference') {
    throw new Refusal(
      'INVALID_TRANSITION',
      'A completion takes no follow-up.',
      'Send the whole history as a new request.',
    );
  }
  if (!takesFollowUps(job)) throw notRepeated();
  return FINISHED.includes(job.status) ? withStatus(job, 'queued', { limits_met: 0, background: true }) : job;
}

export function parkUntil(job: Job, retryAt: string, error: JobError): Job {
  return withStatus(job, 'paused', { paused_for: 'limit', retryAt, error });
}

function afterFailure(job: Job, error: JobError, now: string): Job {
  const needsYou = withStatus(job, 'paused', { paused_for: 'needs_you', error });
  if (!job.background || job.has_images) return withStatus(job, 'failed', { error });
  // A handoff can cut the conversation down.
  if (error.code === 'context_overflow' && job.mode === 'agent') return needsYou;
  if (!isLimit(error)) return withStatus(job, 'failed', { error });
  const backoff = BACKOFF[job.limits_met];
  if (backoff === undefined) return needsYou;
  return { ...parkUntil(job, error.resets_at ?? after(now, backoff), error), limits_met: job.limits_met + 1 };
}

/** The job once its attempt has ended. */
export function afterAttempt(job: Job, ending: Ending, hasFollowUps: boolean, now: string): Job {
  if (job.status === 'cancel_requested') return withStatus(job, 'canceled');
  const paused = withStatus(job, 'paused', { paused_for: 'person' });
  switch (ending.is) {
    case 'answered':
      if (!hasFollowUps) return withStatus(job, 'succeeded', { error: null });
      return job.status === 'pause_requested' ? paused : withStatus(job, 'queued', { limits_met: 0 });
    case 'stopped':
      return paused;
    case 'needs_you':
      return withStatus(job, 'paused', { paused_for: 'needs_you', error: ending.error });
    case 'failed':
      return job.status === 'pause_requested' ? paused : afterFailure(job, ending.error, now);
    default:
      return withStatus(job, ending.is, { error: ending.error });
  }
}
