import { hash } from 'node:crypto';
import type { JournalEvent } from '../../shared/events.ts';

export interface Decision extends JournalEvent {
  hash: string;
}

export function chainHash(previous: string | undefined, event: JournalEvent): string {
  const { id, at, kind, actor, session_key, summary, data = {} } = event;
  return hash('sha256', JSON.stringify([previous ?? '', id, at, kind, actor, session_key, summary, data]));
}

/** The first entry that was edited, or that follows a removed one. */
export function firstBreak(decisions: Decision[]): Decision | undefined {
  return decisions.find((entry, index) => entry.hash !== chainHash(decisions[index - 1]?.hash, entry));
}
