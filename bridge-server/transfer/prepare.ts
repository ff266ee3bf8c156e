import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { type Failure, Refusal } from '../../shared/refusal.ts';
import type { PreparedTransfer, TransferRequest } from './request.ts';

/** The worker is beside this file, both as source and in the bundle. */
const WORKER = join(import.meta.dirname, `transfer-worker${extname(import.meta.filename)}`);

/** One limit can stop many sessions, and starting a worker takes longer than rewriting a short one. */
const KEPT_FOR = 250;

/** By the signal of whoever used it last. */
const resting = new WeakMap<AbortSignal, { worker: Worker; end: NodeJS.Timeout }>();

function takeWorker(signal: AbortSignal): Worker {
  const rested = resting.get(signal);
  resting.delete(signal);
  clearTimeout(rested?.end);
  // Nearly all that the worker parses is garbage at once, so a small young generation keeps its memory low.
  return rested?.worker ?? new Worker(WORKER, { execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 16 } });
}

function rest(worker: Worker, signal: AbortSignal): void {
  const end = setTimeout(() => {
    if (resting.get(signal)?.worker === worker) resting.delete(signal);
    worker.terminate();
  }, KEPT_FOR);
  resting.set(signal, { worker, end });
}

/** Writes the new transcript to `request.staging`, on a thread of its own. If it rejects, no file is left there. */
export async function prepareTransfer(request: TransferRequest, signal: AbortSignal): Promise<PreparedTransfer> {
  signal.throwIfAborted();
  const worker = takeWorker(signal);
  try {
    worker.postMessage(request);
    const answer: PreparedTransfer | Failure = (await once(worker, 'message', { signal }))[0];
    if ('error' in answer) throw new Refusal(answer.error.code, answer.error.message, answer.error.hint);
    rest(worker, signal);
    return answer;
  } catch (error) {
    await worker.terminate();
    await rm(request.staging, { force: true });
    throw error;
  }
}
