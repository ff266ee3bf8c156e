import { holdsFence, rejectHandoff, takeBack } from '../../shared/handoffs/end.ts';
import { executeHandoff } from '../../shared/handoffs/execute.ts';
import { requireCase } from '../../shared/handoffs/handoff.ts';
import type { Session } from '../../shared/sessions/session.ts';
import type { State } from '../../shared/state.ts';
import { messageOf } from '../../shared/text.ts';
import type { Executor } from '../approvals/gateway.ts';
import type { Core } from '../store/core.ts';
import type { Launcher } from './launcher.ts';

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

/** What a fenced session is told in place of each prompt and tool call. Null for any other. */
export function fenceMessage(state: State, session: Session, command: string): string | null {
  const handoff = session.continued_in && state.latestHandoff(session.key);
  if (!handoff) return null;
  const moved = `Bridgedeck moved this conversation to ${handoff.target}, as session ${session.continued_in}.`;
  return `${moved} To work here again, stop that one and run: ${command} reject ${handoff.id}`;
}
