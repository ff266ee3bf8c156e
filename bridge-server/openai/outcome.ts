import type { Job } from '../../shared/jobs/job.ts';
import { isLimit } from '../../shared/jobs/transitions.ts';
import { SECOND } from '../../shared/time.ts';
import type { ApiError } from './errors.ts';

const WAIT_WITHOUT_RESET_SECONDS = 30;
/** A client that waits longer than this by itself looks hung. */
const LONGEST_QUIET_WAIT_SECONDS = 60;

export const PAUSED: ApiError = {
  status: 503,
  code: 'PAUSED',
  message: 'The relay is paused, and starts no job.',
  mayRetry: false,
};

export const NEVER_STARTED: ApiError = {
  status: 504,
  code: 'TIMED_OUT',
  message: "No worker or host took the job within the profile's timeout.",
  mayRetry: false,
};

export const REVOKED: ApiError = {
  status: 401,
  code: 'NOT_CONNECTED',
  message: 'The token was revoked.',
  mayRetry: false,
};

/** Why a job that has stopped gives no answer. */
export function errorOf({ id, status, mode, error }: Job, now: number): ApiError {
  const final = { code: error?.code ?? status, message: error?.message ?? `${id} is ${status}.`, mayRetry: false };
  // Only a completion has no effects that a second request would repeat.
  const isHarmless = mode === 'inference';
  if (status === 'canceled') return { ...final, status: 409, code: 'canceled', message: `${id} was canceled.` };
  if (status === 'paused') return { ...final, status: 503 };
  if (status === 'timed_out') return { ...final, status: 504 };
  if (error?.code === 'context_overflow') return { ...final, status: 400, param: 'messages' };
  if (!isLimit(error)) return { ...final, status: 502, mayRetry: isHarmless && error?.code === 'server_error' };
  const reset = error?.resets_at;
  const retryAfter = reset ? Math.max(1, Math.ceil((Date.parse(reset) - now) / SECOND)) : WAIT_WITHOUT_RESET_SECONDS;
  return { ...final, status: 429, retryAfter, mayRetry: isHarmless && retryAfter <= LONGEST_QUIET_WAIT_SECONDS };
}
