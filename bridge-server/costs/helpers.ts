import { fork } from 'node:child_process';
import { type EventEmitter, once } from 'node:events';
import { extname, join } from 'node:path';
import { parentPort, Worker } from 'node:worker_threads';
import { type Failure, failure, Refusal } from '../../shared/refusal.ts';
import { messageOf } from '../../shared/text.ts';

/** A thread or a process that performs tasks, one at a time. */
export interface Helper<Task, Result> {
  ask(task: Task): Promise<Result>;
  stop(): unknown;
}

type Answer<Result> = { result: Result } | { thrown: string } | Failure;

/** The file calls `serveTasks`. It is beside this one, both as source and in the bundle. */
const pathOf = (name: string) => join(import.meta.dirname, name + extname(import.meta.filename));

function asker<Task, Result>(helper: EventEmitter, send: (task: Task) => void): Helper<Task, Result>['ask'] {
  const gone = new AbortController();
  helper.once('exit', (code, signal) => gone.abort(new Error(`The ledger's helper ended (${signal ?? code})`)));
  helper.on('error', (error) => gone.abort(error));
  return async (task) => {
    gone.signal.throwIfAborted();
    send(task);
    const answer: Answer<Result> = await once(helper, 'message', { signal: gone.signal }).then(
      ([message]) => message,
      () => Promise.reject(gone.signal.reason),
    );
    if ('result' in answer) return answer.result;
    throw 'error' in answer
      ? new Refusal(answer.error.code, answer.error.message, answer.error.hint)
      : new Error(answer.thrown);
  };
}

export function startThread<Task, Result>(name: string): Helper<Task, Result> {
  // Nearly all that it parses is garbage at once, and limits have that collected sooner. The longest line still fits.
  const resourceLimits = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 192 };
  const worker = new Worker(pathOf(name), { execArgv: [], resourceLimits });
  return { ask: asker(worker, (task) => worker.postMessage(task)), stop: () => worker.terminate() };
}

/** Unlike a thread, a process gives all of its memory back when it ends. */
export function startProcess<Task extends object, Result>(name: string): Helper<Task, Result> {
  const child = fork(pathOf(name), {
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  return { ask: asker(child, (task) => child.send(task)), stop: () => child.kill() };
}

export function serveTasks<Task>(perform: (task: Task) => unknown): void {
  async function serve(task: Task): Promise<void> {
    const answer: Answer<unknown> = await Promise.try(perform, task).then(
      (result) => ({ result }),
      // An error would lose its class on the way.
      (error) => (error instanceof Refusal ? failure(error) : { thrown: messageOf(error) }),
    );
    if (parentPort) parentPort.postMessage(answer);
    else process.send?.(answer);
  }
  if (parentPort) parentPort.on('message', serve);
  else process.on('message', serve);
}
