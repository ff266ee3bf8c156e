import { EventEmitter } from 'node:events';
import type { Attempt, Ending, Job } from '../../shared/jobs/job.ts';
import { Refusal } from '../../shared/refusal.ts';
import { coolDown, FAILURE_REACH } from '../../shared/sessions/cooldown.ts';
import type { FailureSignal } from '../../shared/sessions/observe.ts';
import { messageOf } from '../../shared/text.ts';
import { duration, MINUTE } from '../../shared/time.ts';
import { stampOf } from '../agents/process-tree.ts';
import type { CompletionRun, RunResult } from '../agents/worker.ts';
import { noteOn, runAgent } from './agent-attempt.ts';
import { requireFitting } from './answer-check.ts';
import type { QueueParts } from './parts.ts';

interface Live {
  /** What the attempt has said so far. */
  text: string;
  stop(ending: Ending): void;
}

function endingOf(result: RunResult): Ending {
  // An agent ends its turn as usual after a denial, whether or not it found another way.
  if ('answer' in result && result.denied) {
    const message = `Its request to use ${result.denied} was denied, so its work may be unfinished. Read its answer, then resume or cancel it.`;
    return { is: 'needs_you', error: { code: 'PERMISSION_DENIED', message }, answer: result.answer };
  }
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
export function createRunner(parts: QueueParts) {
  const { core, table, workers, warn } = parts;
  const running = new Map<string, Live>();
  const pieces = new EventEmitter<Record<string, [text: string]>>();

  async function complete(job: Job, attempt: Attempt, common: Omit<CompletionRun, 'request'>): Promise<RunResult> {
    const request = table.bulk(job.id, 'request');
    if (!request) throw new Refusal('REQUEST_EXPIRED', 'The request is no longer stored.', 'Send it again.');
    const result = await (await workers.load(job.route.worker)).complete({ ...common, request });
    if ('failure' in result) return result;
    const { billing, vendor } = (await workers.standing(job.route).catch(() => undefined)) ?? {};
    const { model = attempt.model } = result;
    noteOn(parts, attempt, (_, now) => table.putAttempt({ ...now, model, billing, vendor })).catch(warn);
    await requireFitting(request, result.answer);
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

  async function perform(job: Job, attempt: Attempt, signal: AbortSignal, live: Live): Promise<Ending> {
    const profile = parts.profiles.require(job.profile);
    const patience = profile.timeout_minutes * MINUTE;
    const error = {
      code: 'TIMED_OUT',
      message: `It did not finish within ${duration(patience)}, the profile's timeout.`,
    };
    const timer = setTimeout(() => live.stop({ is: 'timed_out', error }), patience);
    const common = {
      signal,
      model: job.route.model,
      preferKey: job.route.prefer_key,
      outputLimit: profile.max_output_mb * 1024 * 1024,
      onStart: (pid: number) =>
        void noteOn(parts, attempt, (_, now) =>
          table.putAttempt({ ...now, process: { pid, stamp: stampOf(pid) } }),
        ).catch(warn),
      onText(text: string) {
        live.text += text;
        pieces.emit(job.id, text);
      },
    };
    try {
      const result = await (job.mode === 'agent'
        ? runAgent(parts, job, attempt, common, live.stop)
        : complete(job, attempt, common));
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
      // Withdraws a prompt that a CLI left open when it died.
      controller.abort();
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
