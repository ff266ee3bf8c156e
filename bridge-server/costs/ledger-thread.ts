import { Refusal } from '../../shared/refusal.ts';
import { SECOND } from '../../shared/time.ts';
import type { LedgerAnswer, LedgerTask } from './ledger-worker.ts';
import { startThread, type Thread } from './threads.ts';

/** A page asks several questions in a row, and they share one thread. */
const LINGER = 3 * SECOND;

/** Gives a function that performs a task on a thread which exists only while there is work. One task at a time. */
export function ledgerThread(signal: AbortSignal): (task: LedgerTask) => Promise<LedgerAnswer> {
  let thread: Thread<LedgerTask, LedgerAnswer> | undefined;
  let idle: NodeJS.Timeout | undefined;

  function stop(): void {
    thread?.stop();
    thread = undefined;
  }
  signal.addEventListener('abort', stop, { once: true });

  return async (task) => {
    signal.throwIfAborted();
    clearTimeout(idle);
    thread ??= startThread('ledger-worker');
    try {
      return await thread.ask(task);
    } catch (error) {
      if (!(error instanceof Refusal)) stop();
      throw error;
    } finally {
      idle = setTimeout(stop, LINGER).unref();
    }
  };
}
