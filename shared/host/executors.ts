import { spend } from '../approvals/action.ts';
import { holdsFence, rejectHandoff, takeBack } from '../handoffs/end.ts';
import { executeHandoff } from '../handoffs/execute.ts';
import { requireCase } from '../handoffs/handoff.ts';
import type { State } from '../state.ts';
import { messageOf } from '../text.ts';
import type { Core } from './core.ts';
import type { Executor } from './gateway.ts';
import type { Launcher } from './ports.ts';

export function handoffExecutor(state: State, launcher: Launcher): Executor {
  return {
    run: (action, actor) => launcher.carryThrough(actor, action.id, action.nonce ?? ''),
    reject(id, call, byOwner) {
      const subject = requireCase(state, id);
      // Lifting a fence can put two agents on one tree, so a page cannot do it.
      return byOwner && holdsFence(subject) ? takeBack(subject, call) : rejectHandoff(subject, call);
    },
  };
}

/** The rows are executed together and started one by one. A row that no longer fits does not stop the others. */
export function groupExecutor({ state, decide }: Core): Executor {
  return {
    onApproval: (group) => ({ actions: [spend(group)] }),
    async run({ covers = [] }, actor) {
      const executions = covers.map((id) =>
        decide(actor, (call) => executeHandoff(state, id, state.action(id)?.nonce ?? '', call, true)),
      );
      const faults = (await Promise.allSettled(executions)).flatMap((result, row) =>
        result.status === 'rejected' ? [`${covers[row]}: ${messageOf(result.reason)}`] : [],
      );
      return [`${covers.length - faults.length} sessions continue, one after another.`, ...faults].join('\n');
    },
  };
}
