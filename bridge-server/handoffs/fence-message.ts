import type { Session } from '../../shared/sessions/session.ts';
import type { State } from '../../shared/state.ts';

/** What a fenced session is told in place of each prompt and tool call. Null for any other. */
export function fenceMessage(state: State, session: Session, command: string): string | null {
  const handoff = session.continued_in && state.latestHandoff(session.key);
  if (!handoff) return null;
  const moved = `Bridgedeck moved this conversation to ${handoff.target}, as session ${session.continued_in}.`;
  return `${moved} To work here again, stop that one and run: ${command} reject ${handoff.id}`;
}
