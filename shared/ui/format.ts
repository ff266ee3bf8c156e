import type { SourceStatus } from '../api.ts';
import { type Billing, FAILURE_WORDS, sessionName } from '../sessions/session.ts';
import type { SessionView } from '../sessions/view.ts';
import { visible } from '../text.ts';

export const BILLING_WORDS: Record<Billing, string> = {
  flat: 'flat rate',
  metered: 'billed per token',
  unknown: 'billing unknown',
};

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

/** "142K", "1M". */
export function tokenCount(tokens: number): string {
  return compact.format(tokens);
}

/** Rounded down, so that "80%" never shows before the warning at 80% does. The addend absorbs binary fractions. */
export function percent(share: number): string {
  return `${Math.floor(share * 100 + 1e-9)}%`;
}

/** "claude-code" as "Claude Code". The generic source is named for the list of sources, not for one agent. */
export function agentName(sources: SourceStatus[], source: string): string {
  if (source === 'generic') return 'Custom agent';
  return visible(sources.find((known) => known.source === source)?.name ?? source);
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
