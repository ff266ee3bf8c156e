import { FAILURE_WORDS, sessionName } from '../sessions/session.ts';
import type { SessionView } from '../sessions/view.ts';
import { visible } from '../text.ts';

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

/** "142K", "1M". */
export function tokenCount(tokens: number): string {
  return compact.format(tokens);
}

/** "approval_requested" as "Approval requested". */
export function sentenceCase(name: string): string {
  const words = name.replaceAll('_', ' ');
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function displayName(session: SessionView): string {
  return visible(sessionName(session));
}

/** Why a session has stopped, in a few words. */
export function stopReason({ blocked_reason, status }: SessionView): string {
  if (blocked_reason) return sentenceCase(FAILURE_WORDS[blocked_reason]);
  return status === 'waiting' ? 'Waiting for your answer' : sentenceCase(status);
}
