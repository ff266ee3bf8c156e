import { holderOf } from '../../shared/handoffs/lineage.ts';
import type { Session } from '../../shared/sessions/session.ts';
import type { State } from '../../shared/state.ts';

/** What a fenced session is told in place of each prompt and tool call. Null for any other. */
export function fenceMessage(state: State, session: Session, command: string): string | null {
  const handoff = session.continued_in && state.latestHandoff(session.key);
  if (!handoff) return null;
  // It may have moved again since, and the session to stop is the one that has it now.
  const holder = holderOf(state, session);
  const [model, key] = holder === session ? [handoff.target, session.continued_in] : [holder.active_model, holder.key];
  const moved = `Bridgedeck moved this conversation to ${model ?? handoff.target}, as session ${key}.`;
  return `${moved} To work here again, stop that one and run: ${command} reject ${handoff.id}`;
}
