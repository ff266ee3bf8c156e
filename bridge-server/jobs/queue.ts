import { redactField, withoutSecrets } from '../../shared/conversation/redact.ts';
import type { CompletionRequest, Image } from '../../shared/jobs/completion.ts';
import {
  type Attempt,
  type Ending,
  FINISHED,
  type Job,
  type JobMode,
  type JobRoute,
  jobKey,
} from '../../shared/jobs/job.ts';
import { afterAttempt, obey, takeFollowUp, type Verb, verbsFor, withStatus } from '../../shared/jobs/transitions.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { Call } from '../../shared/state.ts';
import { clip, label } from '../../shared/text.ts';
import type { Core } from '../store/core.ts';
import type { JobTable } from './job-table.ts';
import { type Profiles, routeOf } from './profiles.ts';

const QUEUE_LIMIT = 1000;
const MOST_WAITING_MESSAGES = 20;
const LONGEST_OBSERVED_TEXT = 256 * 1024;
/** A private key, which is the longest that redaction knows. */
const LONGEST_SECRET = 16 * 1024;

export interface JobSpec {
  mode: JobMode;
  profile: string;
  client: string;
  background: boolean;
  title?: string;
  /** The folder of the shell that asked for it. */
  from?: string;
  /** The instructions of a native or a host job. */
  prompt?: string;
  images?: Image[];
  /** The input of a completion. */
  request?: CompletionRequest;
  step?: Job['step'];
}

const ignore = () => {};

/** Secrets go before the text is cut, so that no half of one is kept. Far past the cut, none is looked for. */
function observed(text: string, limit: number, clean = withoutSecrets): string {
  if (text.length <= limit + 2 * LONGEST_SECRET) return clip(clean(text), limit);
  return clip(`${clean(text.slice(0, limit + 2 * LONGEST_SECRET)).slice(0, -LONGEST_SECRET)}…`, limit);
}

export function forAudit(data: object): Record<string, unknown> {
  const clean = (key: string, value: unknown) =>
    typeof value === 'string'
      ? observed(value, LONGEST_OBSERVED_TEXT, (text) => redactField(text, key, ignore))
      : value;
  return JSON.parse(JSON.stringify(data, clean));
}

export const noSuchJob = (id: string) =>
  new Refusal('JOB_NOT_FOUND', `No job has the id ${JSON.stringify(id)}.`, '"bridgedeck job list" shows them.');

export type Queue = ReturnType<typeof createQueue>;

/** Every change to a job. Each method runs inside a transaction, and records its observation there. */
export function createQueue(core: Core, table: JobTable, profiles: Profiles) {
  const followers: ((job: Job, call: Call) => void)[] = [];

  function find(id: string): Job {
    const job = table.get(id);
    if (job) return job;
    throw noSuchJob(id);
  }

  function observe(job: Job, call: Call, kind: string, summary: string, data: object = {}): void {
    core.journal.append({
      at: call.now,
      category: 'job',
      kind,
      actor: call.actor,
      session_key: jobKey(job.id),
      summary: label(observed(summary, 2000), 300),
      data: { ...forAudit(data), job_id: job.id, client: job.client, attempt: job.attempts },
    });
  }

  /** Stores a change of status. */
  function move(next: Job, call: Call): Job {
    const job = { ...next, updated_at: call.now };
    table.put(job);
    const { status, paused_for, retryAt, error, mode, background } = job;
    observe(job, call, status, error?.message ?? job.title, { paused_for, retryAt, error, mode, background });
    for (const follow of followers) follow(job, call);
    return find(job.id);
  }

  function say(job: Job, role: 'user' | 'assistant', text: string, call: Call, of_handoff?: boolean): void {
    table.putMessage(job.id, table.messages(job.id).length, {
      role,
      text,
      at: call.now,
      queued: role === 'user',
      of_handoff,
    });
  }

  function requireRoom(): void {
    if (table.count('queued', 'paused') < QUEUE_LIMIT) return;
    throw new Refusal(
      'TOO_MANY',
      `The queue is full: ${QUEUE_LIMIT} jobs are waiting.`,
      'Try again later, or cancel some.',
    );
  }

  function create({ prompt, images = [], request, title, from, step = null, ...spec }: JobSpec, call: Call): Job {
    requireRoom();
    const profile = profiles.require(spec.profile, from);
    const id = `job-${call.uuid().replaceAll('-', '').slice(0, 16)}`;
    const asked = prompt ?? request?.messages.findLast(({ role }) => role === 'user')?.text ?? '';
    const job: Job = {
      ...spec,
      id,
      step,
      title: label(withoutSecrets((title || asked).slice(0, 2000)), 100) || 'Untitled',
      status: 'queued',
      paused_for: null,
      retryAt: null,
      route: routeOf(profile),
      directory: profile.directory,
      worktree: profile.worktree && spec.mode === 'agent' ? (step?.run_id ?? id) : null,
      session_id: null,
      attempts: 0,
      limits_met: 0,
      has_images:
        images.length > 0 || Boolean(request?.messages.some((message) => 'images' in message && message.images.length)),
      error: null,
      created_at: call.now,
      updated_at: call.now,
    };
    if (prompt !== undefined) say(job, 'user', prompt, call);
    if (images.length) table.putBulk(id, 'images', images, call.now);
    if (request) table.putBulk(id, 'request', request, call.now);
    return move(job, call);
  }

  /** The attempt that is under way, if `fence` is still its own. */
  function current(id: string, fence: string): { job: Job; attempt: Attempt } | undefined {
    const job = find(id);
    const attempt = table.attempt(job);
    return attempt?.fence === fence && attempt.ended_at === null ? { job, attempt } : undefined;
  }

  return {
    find,
    observe,
    move,
    create,
    current,

    /** Lets a higher feature follow jobs in the same transaction. */
    onChange: (follow: (job: Job, call: Call) => void) => void followers.push(follow),

    command: (id: string, verb: Verb, call: Call) => move(obey(find(id), verb), call),

    /** Gives how many it paused. A job that is not in the background ends when its caller leaves. */
    pauseAll(call: Call): number {
      const moving = table
        .withStatus('queued', 'running', 'paused')
        .filter((job) => job.background && verbsFor(job).includes('pause'));
      for (const job of moving) move(obey(job, 'pause'), call);
      return moving.length;
    },

    followUp(id: string, text: string, call: Call, ofHandoff?: boolean): Job {
      const job = find(id);
      const next = takeFollowUp(job);
      if (FINISHED.includes(job.status)) requireRoom();
      if (!ofHandoff && table.messages(id).filter(({ queued }) => queued).length >= MOST_WAITING_MESSAGES) {
        const message = `${MOST_WAITING_MESSAGES} messages already wait for ${id}.`;
        throw new Refusal('TOO_MANY', message, 'Send it once the agent has taken those in.');
      }
      say(job, 'user', text, call, ofHandoff);
      observe(job, call, 'message', text);
      return next === job ? job : move(next, call);
    },

    claim(queued: Job, worker: string, lease_until: string | null, call: Call): { job: Job; attempt: Attempt } {
      const number = queued.attempts + 1;
      const started = {
        status: 'running',
        started_at: call.now,
        ended_at: null,
        process: null,
        usage: null,
        error: null,
      } as const;
      const { id: job_id, session_id, route } = queued;
      const attempt: Attempt = {
        ...started,
        job_id,
        number,
        fence: call.uuid(),
        worker,
        model: route.model,
        session_id,
        lease_until,
        children: [],
      };
      table.putAttempt(attempt);
      return { job: move(withStatus(queued, 'running', { attempts: number }), call), attempt };
    },

    /** The first `count` messages have reached the agent. */
    markDelivered(id: string, count: number): void {
      for (const [number, message] of table.messages(id).slice(0, count).entries()) {
        if (message.queued) table.putMessage(id, number, { ...message, queued: false });
      }
    },

    /** Does nothing for an attempt that has ended already. With a `fallback`, the job starts again there. */
    finish(id: string, fence: string, told: Ending, call: Call, fallback?: JobRoute): Job | undefined {
      const { job, attempt } = current(id, fence) ?? {};
      if (!job || !attempt) return undefined;
      // An error can quote whatever a CLI printed, and is both kept for good and sent to webhooks.
      const ending =
        'error' in told ? { ...told, error: { ...told.error, message: withoutSecrets(told.error.message) } } : told;
      const answer = 'answer' in ending ? ending.answer : undefined;
      const next = afterAttempt(
        job,
        ending,
        table.messages(id).some(({ queued }) => queued),
        call.now,
      );
      if (answer) table.putBulk(id, 'result', answer, call.now);
      if (answer && job.mode !== 'inference') say(job, 'assistant', answer.text, call);
      const error = 'error' in ending ? ending.error : null;
      table.putAttempt({
        ...attempt,
        status: ending.is === 'answered' ? 'succeeded' : next.status,
        ended_at: call.now,
        usage: answer?.usage ?? null,
        error,
      });
      const movesOn = fallback && job.status === 'running';
      return move(movesOn ? withStatus(job, 'queued', { route: fallback }) : next, call);
    },
  };
}
