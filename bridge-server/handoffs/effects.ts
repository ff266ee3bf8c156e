import { conclude } from '../../shared/handoffs/end.ts';
import { type Case, caseOf, type Handoff, requireCase } from '../../shared/handoffs/handoff.ts';
import { markLaunched } from '../../shared/handoffs/resume.ts';
import { messageOf } from '../../shared/text.ts';
import type { Adapter } from '../agents/adapter.ts';
import { oneAtATime } from '../setup/timers.ts';
import type { Core } from '../store/core.ts';
import type { HandoffTable } from './handoff-table.ts';
import type { Transfers } from './transfers.ts';

interface Parts {
  core: Core;
  handoffs: HandoffTable;
  transfers: Transfers;
  adapterOf(source: string): Adapter;
  markRead(path: string, bytes: number): Promise<void>;
}

/**
 * Gives a function that does what executed handoffs need outside the relay: a transcript put in place, a router
 * told. It follows the commit that spent the approval, and after a crash it is done again.
 */
export function executionEffects({ core, handoffs, transfers, adapterOf, markRead }: Parts): () => Promise<void> {
  const { state } = core;

  async function perform({ session, handoff }: Case): Promise<void> {
    const { transfer } = handoff.continuation;
    if (transfer) await transfers.deliver(transfer, markRead);
    else await adapterOf(session.source).execute?.(session, handoff);
  }

  async function prepare(subject: Case): Promise<void> {
    const fault = await perform(subject).then(() => null, messageOf);
    await core.change('relay', (call) => {
      const current = requireCase(state, subject.handoff.id);
      const { stage, plan, continuation } = current.handoff;
      if (!plan) return undefined;
      if (fault !== null) return stage === 'executed' ? conclude(current, 'failed', fault, call) : undefined;
      const handoff = { ...current.handoff, plan: { ...plan, prepared: true } };
      if (stage !== 'executed' || continuation.kind !== 'pin') return { handoffs: [handoff] };
      // The switch began at execution, and the model may have answered since.
      return markLaunched({ ...current, handoff }, current.session.key, null, { ...call, now: plan.executed_at });
    });
  }

  /** Otherwise its resume command would still work, beside an old session that is not fenced. */
  async function undo(handoff: Handoff): Promise<void> {
    const { plan, continuation } = handoff;
    if (!plan || !continuation.transfer) return;
    await transfers.recall(continuation.transfer);
    await core.change('relay', () => ({ handoffs: [{ ...handoff, plan: { ...plan, prepared: false } }] }));
  }

  return oneAtATime(async () => {
    for (const handoff of handoffs.leftBehind()) await undo(handoff);
    for (const handoff of handoffs.inFlight()) {
      const subject = handoff.stage === 'executed' && !handoff.plan?.prepared && caseOf(state, handoff);
      if (subject) await prepare(subject);
    }
  });
}
