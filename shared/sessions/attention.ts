import { Refusal } from '../refusal.ts';
import type { State } from '../state.ts';
import { isClaim, type Session, type Status } from './session.ts';

const URGENCY: Status[] = ['blocked', 'waiting', 'retrying', 'running', 'idle', 'handed_off', 'ended'];

export function needsAttention({ status }: { status: Status }): boolean {
  return status === 'blocked' || status === 'waiting';
}

/** The most urgent first; among equals, verified before claimed, then the latest. Rehearsals come last. */
export function byAttention(sessions: Session[]): Session[] {
  return sessions.toSorted(
    (a, b) =>
      Number(a.rehearsal) - Number(b.rehearsal) ||
      URGENCY.indexOf(a.status) - URGENCY.indexOf(b.status) ||
      Number(isClaim(a)) - Number(isClaim(b)) ||
      b.status_since.localeCompare(a.status_since),
  );
}

/** By key or by the agent's own id. A claim cannot take a verified session's id from it. */
export function findSession(state: State, id: string | undefined, preferredWorkdir?: string): Session {
  const exact = id === undefined ? undefined : state.session(id);
  if (exact && !isClaim(exact)) return exact;
  const listed = byAttention(state.sessions());
  const named = listed.filter((session) => session.id === id);
  const found =
    id === undefined
      ? (listed.find((session) => session.workdir === preferredWorkdir) ?? listed[0])
      : (named.find((session) => !isClaim(session)) ?? exact ?? named[0]);
  if (found) return found;
  const known = listed.slice(0, 5).map((session) => session.id);
  throw new Refusal(
    'SESSION_NOT_FOUND',
    id === undefined ? 'The relay has seen no session yet.' : `No session has the id ${JSON.stringify(id)}.`,
    known.length ? `Known sessions: ${known.join(', ')}.` : 'Start an agent, then ask again.',
  );
}
