import { sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Attempt, IN_PROGRESS, type Job } from '../../shared/jobs/job.ts';
import { isLimit, parkUntil, withStatus } from '../../shared/jobs/transitions.ts';
import { clockTime, iso } from '../../shared/time.ts';
import type { QueueParts } from './parts.ts';
import { routeOf } from './profiles.ts';
import type { Runner } from './runner.ts';
import { territoryOf } from './worktree.ts';

interface Parts extends QueueParts {
  runner: Runner;
  concurrency: Record<'agent' | 'inference', number>;
  /** Whether an approved handoff is about to continue this job. */
  isHandingOff(job: Job, now: string): boolean;
  /** Called once an attempt's end is stored. */
  onFinished(job: Job): Promise<void>;
}

const overlaps = (a: string, b: string) => (a + sep).startsWith(b + sep) || (b + sep).startsWith(a + sep);
const edits = (job: Job) => job.mode === 'agent' && job.route.permissions !== 'read_only';

/** Gives the function that starts whatever can start. It is called on every change, so nothing polls the queue. */
export function dispatcher(parts: Parts): () => Promise<void> {
  const { core, table, queue, workers, runner, profiles, worktrees, warn } = parts;

  /** Jobs that hold a place while their account is checked, so that a slow CLI delays no other job. */
  const starting = new Map<string, Job>();
  /** Endings that the database refused. Their jobs would otherwise pass for running until a restart. */
  const unstored = new Set<() => Promise<void>>();

  const fallbackFor = (job: Job, tried = 0) =>
    workers.firstFlatRate(profiles.fallbacksOf(job.profile, job.directory).slice(tried).map(routeOf), job.route);

  /** A completion has no session to hand off, so at a limit it simply starts again elsewhere. */
  async function perform(job: Job, attempt: Attempt): Promise<void> {
    const outcome = runner.run(job, attempt);
    // A pause or a cancel may have shared the claim's commit.
    stopAsAsked();
    const { ending, hasSpoken } = await outcome;
    const canMove = job.mode === 'inference' && ending.is === 'failed' && isLimit(ending.error) && !hasSpoken;
    const route = canMove ? await fallbackFor(job, job.attempts - 1) : undefined;
    async function store(): Promise<void> {
      const finished = await core
        .decide('relay', (call) => ({ value: queue.finish(job.id, attempt.fence, ending, call, route), changes: {} }))
        .catch((error) => {
          unstored.add(store);
          throw error;
        });
      if (finished) await parts.onFinished(finished);
    }
    await store();
  }

  async function start(queued: Job): Promise<void> {
    // The attempt itself says what is wrong with a CLI that cannot be asked.
    const limitedUntil = await workers.limitedUntil(queued.route).catch(() => null);
    const route = limitedUntil ? (queued.session_id ? undefined : await fallbackFor(queued)) : queued.route;
    const claimed = await core.decide('relay', (call) => {
      const job = queue.find(queued.id);
      const none = { value: undefined, changes: {} };
      if (!isDeepStrictEqual(job, queued) || core.state.isPaused()) return none;
      if (route) return { ...none, value: queue.claim({ ...job, route }, route.worker, null, call) };
      const resets_at = limitedUntil ?? call.now;
      const error = {
        code: 'rate_limit',
        message: `The account is at its limit until ${clockTime(resets_at)}.`,
        resets_at,
      };
      queue.move(job.background ? parkUntil(job, resets_at, error) : withStatus(job, 'failed', { error }), call);
      return none;
    });
    starting.delete(queued.id);
    if (claimed) perform(claimed.job, claimed.attempt).catch(warn);
    else startWhatFits();
  }

  async function wakeDue(): Promise<void> {
    const due = (now: string) =>
      table
        .withStatus('paused')
        .filter((job) => job.retryAt !== null && job.retryAt <= now && !parts.isHandingOff(job, now));
    if (!due(iso(Date.now())).length) return;
    await core.change('relay', (call) => void due(call.now).map((job) => queue.move(withStatus(job, 'queued'), call)));
  }

  function stopAsAsked(): void {
    for (const { id } of table.withStatus('pause_requested', 'cancel_requested')) runner.stop(id, { is: 'stopped' });
  }

  function startWhatFits(): void {
    if (core.state.isPaused()) return;
    const active = [...table.withStatus(...IN_PROGRESS).filter(({ id }) => !starting.has(id)), ...starting.values()];
    // A long queue names few directories, and each look-up reads the disk.
    const territories = new Map<string, string>();
    function territory(job: Job): string {
      const place = job.worktree ?? job.directory;
      const found = territories.get(place) ?? territoryOf(job, worktrees);
      territories.set(place, found);
      return found;
    }

    for (const job of table.withStatus('queued')) {
      if (job.mode === 'channel' || starting.has(job.id)) continue;
      if (active.filter(({ mode }) => mode === job.mode).length >= parts.concurrency[job.mode]) continue;
      if (edits(job) && active.some((other) => edits(other) && overlaps(territory(job), territory(other)))) continue;
      active.push(job);
      starting.set(job.id, job);
      start(job).catch((error) => {
        starting.delete(job.id);
        warn(error);
      });
    }
  }

  return async () => {
    stopAsAsked();
    for (const store of unstored) if (unstored.delete(store)) store().catch(warn);
    startWhatFits();
    if (!core.state.isPaused()) await wakeDue();
  };
}
