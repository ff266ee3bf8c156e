import { EventEmitter } from 'node:events';
import { RESUME_PREFIX } from '../../shared/handoffs/propose.ts';
import type { Recorder } from '../../shared/host/recorder.ts';
import type { Attempt, Ending, Job, JobMessage } from '../../shared/jobs/job.ts';
import type { Profile } from '../../shared/jobs/profile.ts';
import { Refusal } from '../../shared/refusal.ts';
import { coolDown, FAILURE_REACH } from '../../shared/sessions/cooldown.ts';
import type { FailureSignal, Signal } from '../../shared/sessions/observe.ts';
import { type Session, sessionKey } from '../../shared/sessions/session.ts';
import type { Call } from '../../shared/state.ts';
import { messageOf } from '../../shared/text.ts';
import { duration, MINUTE } from '../../shared/time.ts';
import type { AskPermission } from '../agents/adapter.ts';
import { stampOf } from '../agents/process-tree.ts';
import type { AgentRun, CompletionRun, RunResult } from '../agents/worker.ts';
import type { Core } from '../store/core.ts';
import { requireFitting } from './answer-check.ts';
import type { JobTable } from './job-table.ts';
import type { Profiles } from './profiles.ts';
import type { Queue } from './queue.ts';
import type { Workers } from './workers.ts';
import { workingDirectory } from './worktree.ts';

const CARRY_ON = `${RESUME_PREFIX} The job was stopped. Carry on from where it stood, without redoing finished work.`;

export interface RunnerParts {
  core: Core;
  table: JobTable;
  queue: Queue;
  profiles: Profiles;
  workers: Workers;
  record: Recorder;
  worktrees: string;
  askPermission: AskPermission;
  warn(error: unknown): void;
}

/** A new session gets all that the person has said. One that continues gets what it has not seen. */
export function promptOf(job: Job, messages: JobMessage[]): string {
  const due = messages.filter(({ role, queued, text }) =>
    job.session_id ? queued : role === 'user' && !text.startsWith(RESUME_PREFIX),
  );
  return due.map(({ text }) => text).join('\n\n') || CARRY_ON;
}

function endingOf(result: RunResult): Ending {
  if ('answer' in result) return { is: 'answered', answer: result.answer };
  const { reason: code, message, resets_at } = result.failure;
  return { is: 'failed', error: { code, message, resets_at } };
}

function failedBy(error: unknown): Ending {
  const known = error instanceof Refusal;
  return {
    is: 'failed',
    error: {
      code: known ? error.code : 'CLI_FAILED',
      message: known ? `${error.message} ${error.hint}` : messageOf(error),
    },
  };
}

export type Runner = ReturnType<typeof createRunner>;

/** Runs claimed attempts on the agents' CLIs. */
export function createRunner(parts: RunnerParts) {
  const { core, table, queue, workers, warn } = parts;
  const running = new Map<string, { stop(ending: Ending): void; text: string }>();
  const pieces = new EventEmitter<Record<string, [text: string]>>();

  /** Changes what is known of an attempt, unless it has ended. */
  function note(
    { job_id, fence, worker }: Attempt,
    change: (job: Job, attempt: Attempt, call: Call) => void,
  ): Promise<void> {
    return core.change(worker, (call) => {
      const { job, attempt } = queue.current(job_id, fence) ?? {};
      if (job && attempt) change(job, attempt, call);
      return undefined;
    });
  }

  /** A headless CLI leaves no trace of waiting in its files. */
  const tell = (session: Session, signal: Signal) =>
    core.change(session.source, ({ now }) => parts.record(session, { observations: [{ at: now, signal }] }, now));

  async function runAgent(job: Job, attempt: Attempt, profile: Profile, common: Omit<CompletionRun, 'request'>) {
    const messages = table.messages(job.id);
    const { worker: source, permissions: level } = job.route;
    const cwd = await workingDirectory(job, parts.worktrees);
    let delivered: Promise<void> | undefined;
    // Until the model has been called, the session may not be on disk and its prompt may be lost.
    function markDelivered(): Promise<void> {
      delivered ??= note(attempt, (now, { session_id }) => {
        queue.markDelivered(job.id, messages.length);
        table.put({ ...now, session_id });
      }).catch(warn);
      return delivered;
    }

    const run: AgentRun = {
      ...common,
      cwd,
      level,
      prompt: promptOf(job, messages),
      images: job.session_id ? [] : (table.bulk(job.id, 'images') ?? []),
      resume: job.session_id,
      onText(text) {
        markDelivered();
        common.onText(text);
      },
      onSession: (id) =>
        note(attempt, (_, now, call) => {
          table.putAttempt({ ...now, session_id: id });
          const facts = { job: { id: job.id, client: job.client }, task: job.title, workdir: cwd };
          core.apply(
            parts.record({ id, source, realm: 'local' }, { observations: [{ at: call.now, facts }] }, call.now),
          );
        }),
      onTool(used) {
        markDelivered();
        const summary = `${used.tool} ${used.status}: ${used.command ?? used.files?.[0]?.path ?? ''}`;
        note(attempt, (now, _, call) => queue.observe(now, call, 'tool', summary, used)).catch(warn);
      },
      onChild: (task) =>
        void note(attempt, (now, { children, ...rest }, call) => {
          table.putAttempt({ ...rest, children: [...children.filter(({ id }) => id !== task.id), task] });
          queue.observe(now, call, 'child', `${task.description}: ${task.status}`, task);
        }).catch(warn),
      async mayUse(prompt) {
        const patience = profile.permission_wait_minutes * MINUTE;
        const session = core.state.session(
          sessionKey({ id: table.attempt(job)?.session_id ?? '', source, realm: 'local' }),
        );
        const over = AbortSignal.any([common.signal, AbortSignal.timeout(patience)]);
        if (session) await tell(session, { is: 'waiting', detail: `permission to use ${prompt.tool}` });
        const verdict = session && (await parts.askPermission(session, prompt, over));
        if (session) await tell(session, { is: 'working' });
        if (verdict) return verdict.allow;
        // A denial would let the agent finish, and the job would pass for done.
        const message = `Its request to use ${prompt.tool} went unanswered, or was too large to show. Resume the job to be asked again.`;
        running.get(job.id)?.stop({ is: 'needs_you', error: { code: 'PERMISSION_UNANSWERED', message } });
        return new Promise(() => {});
      },
    };
    const result = await (await workers.load(source)).run(run);
    await markDelivered();
    return result;
  }

  async function complete(job: Job, common: Omit<CompletionRun, 'request'>): Promise<RunResult> {
    const request = table.bulk(job.id, 'request');
    if (!request) throw new Refusal('REQUEST_EXPIRED', 'The request is no longer stored.', 'Send it again.');
    const result = await (await workers.load(job.route.worker)).complete({ ...common, request });
    if ('answer' in result) await requireFitting(request, result.answer);
    return result;
  }

  /** A completion has no session whose transcript would tell of the limit. */
  async function recordLimit(
    { route }: Job,
    { reason, reach = FAILURE_REACH[reason], message, resets_at }: FailureSignal,
  ) {
    if (!resets_at) return;
    const { payer, effective_model: model } = await workers.standing(route);
    await core.change(route.worker, ({ now }) => {
      const block = { reason, reach, message, model, resets_at, since: now, last_failed_at: now, raised: true };
      return { cooldowns: coolDown(core.state.cooldowns(), payer, block, now) };
    });
  }

  async function perform(job: Job, attempt: Attempt, signal: AbortSignal, live: { text: string }): Promise<Ending> {
    const profile = parts.profiles.require(job.profile);
    const patience = profile.timeout_minutes * MINUTE;
    const error = {
      code: 'TIMED_OUT',
      message: `It did not finish within ${duration(patience)}, the profile's timeout.`,
    };
    const timer = setTimeout(() => running.get(job.id)?.stop({ is: 'timed_out', error }), patience);
    const common = {
      signal,
      model: job.route.model,
      preferKey: job.route.prefer_key,
      outputLimit: profile.max_output_mb * 1024 * 1024,
      onStart: (pid: number) =>
        void note(attempt, (_, now) => table.putAttempt({ ...now, process: { pid, stamp: stampOf(pid) } })).catch(warn),
      onText(text: string) {
        live.text += text;
        pieces.emit(job.id, text);
      },
    };
    try {
      const result = await (job.mode === 'agent' ? runAgent(job, attempt, profile, common) : complete(job, common));
      if ('failure' in result) await recordLimit(job, result.failure);
      return endingOf(result);
    } finally {
      clearTimeout(timer);
    }
  }

  return {
    /** Never rejects: whatever goes wrong is how the attempt ended. */
    async run(job: Job, attempt: Attempt): Promise<{ ending: Ending; hasSpoken: boolean }> {
      const controller = new AbortController();
      let stopped: Ending | undefined;
      const live = {
        text: '',
        stop(ending: Ending) {
          stopped ??= ending;
          controller.abort();
        },
      };
      running.set(job.id, live);
      const ending = await perform(job, attempt, controller.signal, live).catch((error) => stopped ?? failedBy(error));
      running.delete(job.id);
      return { ending, hasSpoken: live.text !== '' };
    },

    stop: (id: string, ending: Ending) => running.get(id)?.stop(ending),
    partial: (id: string) => running.get(id)?.text ?? null,

    /** Gives what the running attempt has said so far, then each further piece, until the signal. */
    onText(id: string, listener: (text: string) => void, signal: AbortSignal): void {
      const said = running.get(id)?.text;
      if (said) listener(said);
      pieces.on(id, listener);
      signal.addEventListener('abort', () => pieces.off(id, listener), { once: true });
    },
  };
}
