import { sep } from 'node:path';
import { type Attempt, IN_PROGRESS, type Job } from '../../shared/jobs/job.ts';
import { isLimit, parkUntil, withStatus } from '../../shared/jobs/transitions.ts';
import { clockTime, iso } from '../../shared/time.ts';
import { oneAtATime } from '../setup/timers.ts';
import { routeOf } from './profiles.ts';
import type { Runner, RunnerParts } from './runner.ts';
import { territoryOf } from './worktree.ts';

interface Parts extends RunnerParts {
  runner: Runner;
  concurrency: Record<'agent' | 'inference', number>;
  /** Called once an attempt's end is stored. */
  onFinished(job: Job): Promise<void>;
}

const overlaps = (a: string, b: string) => (a + sep).startsWith(b + sep) || (b + sep).startsWith(a + sep);
const edits = (job: Job) => job.mode === 'agent' && job.route.permissions !== 'read_only';

/** Gives the function that starts whatever can start. It is called on every change, so nothing polls the queue. */
export function dispatcher(parts: Parts): () => Promise<void> {
  const { core, table, queue, workers, runner, profiles, worktrees, warn } = parts;

  function hasRoom(job: Job, active: Job[]): boolean {
    if (job.mode === 'channel' || active.filter(({ mode }) => mode === job.mode).length >= parts.concurrency[job.mode])
      return false;
    const isInTheWay = (other: Job) =>
      edits(other) && overlaps(territoryOf(job, worktrees), territoryOf(other, worktrees));
    return !(edits(job) && active.some(isInTheWay));
  }

  const fallbackFor = (job: Job) =>
    workers.firstFlatRate(
      profiles
        .fallbacksOf(job.profile)
        .map(routeOf)
        .filter(({ worker }) => worker !== job.route.worker),
    );

  /** A completion has no session to hand off, so at a limit it simply starts again elsewhere. */
  async function perform(job: Job, attempt: Attempt): Promise<void> {
    const { ending, hasSpoken } = await runner.run(job, attempt);
    const canMove = job.mode === 'inference' && ending.is === 'failed' && isLimit(ending.error) && !hasSpoken;
    const route =
      canMove && job.attempts <= profiles.fallbacksOf(job.profile).length ? await fallbackFor(job) : undefined;
    const finished = await core.decide('relay', (call) => ({
      value: queue.finish(job.id, attempt.fence, ending, call, route),
      changes: {},
    }));
    if (finished) await parts.onFinished(finished);
  }

  async function start(queued: Job): Promise<void> {
    // The attempt itself says what is wrong with a CLI that cannot be asked.
    const limitedUntil = await workers.limitedUntil(queued.route).catch(() => null);
    const route = limitedUntil ? (queued.session_id ? undefined : await fallbackFor(queued)) : queued.route;
    const claimed = await core.decide('relay', (call) => {
      const job = queue.find(queued.id);
      const none = { value: undefined, changes: {} };
      if (job.status !== 'queued' || core.state.isPaused()) return none;
      if (route) {
        const routed = { ...job, route };
        return hasRoom(routed, table.withStatus(...IN_PROGRESS))
          ? { ...none, value: queue.claim(routed, route.worker, null, call) }
          : none;
      }
      const resets_at = limitedUntil ?? call.now;
      const error = {
        code: 'rate_limit',
        message: `The account is at its limit until ${clockTime(resets_at)}.`,
        resets_at,
      };
      queue.move(job.background ? parkUntil(job, resets_at, error) : withStatus(job, 'failed', { error }), call);
      return none;
    });
    if (claimed) perform(claimed.job, claimed.attempt).catch(warn);
  }

  async function wakeDue(): Promise<void> {
    const due = (now: string) => table.withStatus('paused').filter(({ retryAt }) => retryAt !== null && retryAt <= now);
    if (!due(iso(Date.now())).length) return;
    await core.change('relay', (call) => void due(call.now).map((job) => queue.move(withStatus(job, 'queued'), call)));
  }

  return oneAtATime(async () => {
    for (const { id } of table.withStatus('pause_requested', 'cancel_requested')) runner.stop(id, { is: 'stopped' });
    if (core.state.isPaused()) return;
    await wakeDue();
    let active = table.withStatus(...IN_PROGRESS);
    for (const job of table.withStatus('queued')) {
      if (!hasRoom(job, active)) continue;
      await start(job);
      active = table.withStatus(...IN_PROGRESS);
    }
  });
}
