import { Refusal } from '../refusal.ts';
import { isResting } from '../sessions/session.ts';
import { type Call, type Changes, merge, type State } from '../state.ts';
import { after, DAY } from '../time.ts';
import { holdsFence } from './end.ts';
import { type Case, openCase } from './handoff.ts';
import { holderOf } from './lineage.ts';
import { proposeHandoff } from './propose.ts';

/**
 * Once the limit that drove a conversation away has reset, proposes to bring it back. That waits for the other agent
 * to finish its turn, and is offered once: working on there is an answer too.
 */
export function offerReturn(state: State, subject: Case, call: Call): Changes | undefined {
  const { handoff, session: origin } = subject;
  const { return_at, from } = handoff;
  if (!return_at || return_at > call.now) return undefined;
  const settled: Changes = { handoffs: [{ ...handoff, return_at: null }] };
  // A later handoff of the same session makes the offer.
  if (!holdsFence(subject)) return settled;
  const holder = holderOf(state, origin);
  if (!from || holder.source === origin.source || holder.dismissed || holder.job || after(return_at, DAY) < call.now)
    return settled;
  if (!isResting(holder) || openCase(state, holder.key, call.now)) return undefined;

  const fromRelay = { at: call.now, category: 'relay', actor: call.actor, session_key: holder.key } as const;
  try {
    const { changes } = proposeHandoff(
      state,
      holder,
      { target: from, reason: `The limit on ${from} has reset.` },
      call,
    );
    const summary = `The limit on ${from} has reset. Approve to continue there`;
    return merge(settled, changes, { events: [{ ...fromRelay, kind: 'return_offered', summary }] });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return merge(settled, { events: [{ ...fromRelay, kind: 'no_route', summary: `No return: ${error.message}` }] });
  }
}
