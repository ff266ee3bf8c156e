import type { Answer } from '../../shared/jobs/completion.ts';
import { IN_PROGRESS, type Job } from '../../shared/jobs/job.ts';
import { verbsFor } from '../../shared/jobs/transitions.ts';
import { MINUTE, SECOND } from '../../shared/time.ts';
import type { Jobs } from '../jobs/service.ts';
import type { Core } from '../store/core.ts';
import type { ApiError } from './errors.ts';
import { errorOf, NEVER_STARTED, PAUSED, REVOKED } from './outcome.ts';

const isUnderway = ({ status }: Job) => status === 'queued' || IN_PROGRESS.includes(status);

/** Gives the function by which a caller waits for its job. When the last one stops waiting, the job is canceled. */
export function createWaiting(core: Core, { queue, table, profiles }: Jobs) {
  const callers = new Map<string, number>();

  async function outcomeOf({ id, profile }: Job, gone: AbortSignal): Promise<Answer | ApiError> {
    const patience = profiles.require(profile).timeout_minutes * MINUTE;
    // Only a revoked caller is still there to read why.
    while (!gone.aborted) {
      const job = queue.find(id);
      const answer = job.status === 'succeeded' && table.bulk(id, 'result');
      if (!isUnderway(job)) return answer || errorOf(job, Date.now());
      const isHeld = () => job.status === 'queued' && core.state.isPaused();
      if (isHeld()) return PAUSED;
      // An attempt keeps its own time.
      const left = job.status === 'queued' ? Date.parse(job.updated_at) + patience - Date.now() : patience;
      if (left <= 0) return NEVER_STARTED;
      await core.journal.waitWhile(() => queue.find(id).status === job.status && !isHeld(), left / SECOND, gone);
    }
    return REVOKED;
  }

  function isAbandoned(id: string): boolean {
    const job = queue.find(id);
    return !callers.has(id) && !job.background && isUnderway(job) && verbsFor(job).includes('cancel');
  }

  return async (job: Job, actor: string, gone: AbortSignal): Promise<Answer | ApiError> => {
    const { id } = job;
    callers.set(id, (callers.get(id) ?? 0) + 1);
    try {
      return await outcomeOf(job, gone);
    } finally {
      const others = (callers.get(id) ?? 1) - 1;
      if (others) callers.set(id, others);
      else callers.delete(id);
      if (isAbandoned(id))
        await core.change(actor, (call) => void (isAbandoned(id) && queue.command(id, 'cancel', call)));
    }
  };
}
