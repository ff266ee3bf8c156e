import type { ActionView, SessionDetail } from '../../shared/api.ts';
import type { EventCategory, JournalEvent } from '../../shared/events.ts';
import type { Machine } from './machine.ts';
import { approveAsOwner } from './owner.ts';
import type { RelayClient } from './relay.ts';
import { until } from './until.ts';

/** Waits for the proposal that the relay drafts for a blocked session. */
export function proposalFor(relay: RelayClient, key: string): Promise<ActionView> {
  return until(async () => (await relay.overview()).actions.find(({ session_key }) => session_key === key));
}

export async function detailOf(relay: RelayClient, key: string): Promise<SessionDetail> {
  return (await relay.get<SessionDetail>(`/relay/api/session?${new URLSearchParams({ key })}`)).body;
}

/** Approves a session's proposal, and gives the input for `execute_handoff`. */
export async function approveProposal(machine: Machine, relay: RelayClient, key: string) {
  const action = await proposalFor(relay, key);
  await approveAsOwner(machine, action);
  return { handoff_id: action.id, approval_token: (await detailOf(relay, key)).handoff?.approval_token };
}

export async function journalOf(relay: RelayClient, category: EventCategory): Promise<JournalEvent[]> {
  return (await relay.get<{ events: JournalEvent[] }>(`/relay/api/journal?category=${category}&limit=500`)).body.events;
}

export async function countDecisions(relay: RelayClient, kind: string): Promise<number> {
  return (await journalOf(relay, 'decision')).filter((event) => event.kind === kind).length;
}
