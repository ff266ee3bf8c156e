import type { Observation } from '../../../shared/sessions/observe.ts';
import type { Session } from '../../../shared/sessions/session.ts';
import { after, MINUTE } from '../../../shared/time.ts';
import { notesOf } from './notes.ts';

/** Codex's own patience with a silent stream. */
const SILENCE = 5 * MINUTE;

const DETAIL = 'Nothing from the model for over 5 minutes. Codex may be reconnecting, or the model still thinking';

/** A request that never returns writes nothing, and Codex may try for ever. It is not a block: no cause is known. */
export function stallOf(session: Session, now: string): Observation | undefined {
  const asked = session.status === 'running' && notesOf(session).asked_at;
  if (!asked || after(asked, SILENCE) > now) return undefined;
  return { at: now, signal: { is: 'retrying', detail: DETAIL }, event: { kind: 'stalled', summary: DETAIL } };
}
