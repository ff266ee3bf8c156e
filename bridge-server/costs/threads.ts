import { once } from 'node:events';
import { extname, join } from 'node:path';
import { parentPort, Worker } from 'node:worker_threads';
import { type Failure, failure, Refusal } from '../../shared/refusal.ts';

export interface Thread<Task, Result> {
  /** One task at a time. */
  ask(task: Task): Promise<Result>;
  stop(): Promise<unknown>;
}

/** `name` is that of a file beside this one, both as source and in the bundle, which calls `serveTasks`. */
export function startThread<Task, Result>(name: string, heapMegabytes?: number): Thread<Task, Result> {
  // Nearly all that a thread parses is garbage at once, so a small young generation keeps its memory low.
  const resourceLimits = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: heapMegabytes };
  const worker = new Worker(join(import.meta.dirname, name + extname(import.meta.filename)), {
    execArgv: [],
    resourceLimits,
  });
  const gone = new AbortController();
  worker.once('exit', () => gone.abort());
  return {
    async ask(task) {
      worker.postMessage(task);
      const answer: { result: Result } | Failure = (await once(worker, 'message', { signal: gone.signal }))[0];
      if ('error' in answer) throw new Refusal(answer.error.code, answer.error.message, answer.error.hint);
      return answer.result;
    },
    stop: () => worker.terminate(),
  };
}

export function serveTasks<Task>(perform: (task: Task) => unknown): void {
  parentPort?.on('message', async (task) => {
    try {
      parentPort?.postMessage({ result: await perform(task) });
    } catch (error) {
      // An error loses its class on the way between threads.
      if (!(error instanceof Refusal)) throw error;
      parentPort?.postMessage(failure(error));
    }
  });
}
