import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { type Failure, Refusal } from '../../shared/refusal.ts';
import type { PreparedTransfer, TransferRequest } from './request.ts';

/** The worker is beside this file, both as source and in the bundle. */
const WORKER = join(import.meta.dirname, `transfer-worker${extname(import.meta.filename)}`);

/** Writes the new transcript to `request.staging`, on a thread of its own. If it rejects, no file is left there. */
export async function prepareTransfer(request: TransferRequest, signal: AbortSignal): Promise<PreparedTransfer> {
  signal.throwIfAborted();
  // Nearly all that the worker parses is garbage at once, so a small young generation keeps its memory low.
  const resourceLimits = { maxYoungGenerationSizeMb: 16 };
  const worker = new Worker(WORKER, { workerData: request, execArgv: [], resourceLimits });
  try {
    const answer: PreparedTransfer | Failure = (await once(worker, 'message', { signal }))[0];
    if ('error' in answer) throw new Refusal(answer.error.code, answer.error.message, answer.error.hint);
    return answer;
  } catch (error) {
    await worker.terminate();
    await rm(request.staging, { force: true });
    throw error;
  }
}
