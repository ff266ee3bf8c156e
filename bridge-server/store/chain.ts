import { hash } from 'node:crypto';
import type { JournalEvent } from '../../shared/events.ts';

export interface Decision extends JournalEvent {
  hash: string;
}

export function chainHash(previous: string | undefined, event: JournalEvent): string {
  const { id, at, kind, actor, session_key, summary, data = {} } = event;
  return hash('sha256', JSON.stringify([previous ?? '', id, at, kind, actor, session_key, summary, data]));
}

/** Gives a function that takes entries in order, and says whether each is unedited and follows the one before it. */
export function chainChecker(): (entry: Decision) => boolean {
  let previous: string | undefined;
  return (entry) => {
    const isLinked = entry.hash === chainHash(previous, entry);
    previous = entry.hash;
    return isLinked;
  };
}
