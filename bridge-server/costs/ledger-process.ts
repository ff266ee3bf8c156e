import { Refusal } from '../../shared/refusal.ts';
import { SECOND } from '../../shared/time.ts';
import { type Helper, startProcess } from './helpers.ts';
import type { LedgerAnswer, LedgerTask } from './ledger-worker.ts';

/** A page asks several questions in a row, and they share one process. */
const LINGER = 3 * SECOND;

/** Gives a function that performs a task in a process which exists only while there is work. One task at a time. */
export function ledgerProcess(signal: AbortSignal): (task: LedgerTask) => Promise<LedgerAnswer> {
  let helper: Helper<LedgerTask, LedgerAnswer> | undefined;
  let idle: NodeJS.Timeout | undefined;

  function stop(): void {
    helper?.stop();
    helper = undefined;
  }
  signal.addEventListener('abort', stop, { once: true });

  return async (task) => {
    signal.throwIfAborted();
    clearTimeout(idle);
    helper ??= startProcess('ledger-worker');
    try {
      return await helper.ask(task);
    } catch (error) {
      if (!(error instanceof Refusal)) stop();
      throw error;
    } finally {
      idle = setTimeout(stop, LINGER).unref();
    }
  };
}
