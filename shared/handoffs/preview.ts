import type { Field } from '../approvals/action.ts';
import { type Billing, isClaim, type Session } from '../sessions/session.ts';
import { label } from '../text.ts';
import { clockTime, duration } from '../time.ts';
import type { Handoff } from './handoff.ts';
import type { Offer } from './routes.ts';
import type { Tally, TransferSummary } from './transfer.ts';

const BILLING_WORDS: Record<Billing, string> = {
  flat: 'flat-rate plan',
  metered: 'billed per token',
  unknown: 'billing unknown',
};

const count = (amount: number) => amount.toLocaleString('en-US');

function transferFields(summary: TransferSummary): Field[] {
  const list = (tallies: Tally[]) =>
    tallies.map((tally) => `${tally.what}: ${count(tally.count)}`).join(', ') || 'nothing';
  const own = summary.returning ? "Its own earlier history, and of the other agent's work: " : '';
  return [
    { label: 'Carried', value: own + list(summary.carried) },
    { label: 'Shortened', value: list(summary.shortened) },
    { label: 'Dropped', value: list(summary.dropped) },
    { label: 'Redacted', value: list(summary.redacted) },
    { label: 'Size', value: `About ${count(summary.tokens)} tokens, in a window of ${count(summary.window)}` },
    ...(summary.added.length ? [{ label: 'Added', value: summary.added.join('\n\n') }] : []),
  ];
}

function timingField({ block }: Session, { starts_at }: Handoff, now: string): Field[] {
  const resets = starts_at ?? block?.resets_at;
  if (!resets || resets <= now) return [];
  const when = `${clockTime(resets)}, ${duration(Date.parse(resets) - Date.parse(now))} after this was proposed`;
  return [{ label: 'When', value: starts_at ? `At the reset: ${when}` : `Now. Waiting would take until ${when}` }];
}

/** What an approver shows. Text from a session is kept to one line wherever one line is all that belongs. */
export function previewOf(session: Session, handoff: Handoff, offer: Offer, now: string): Field[] {
  const { workdir, from, continuation, reason, instructions } = handoff;
  const sameAccount = offer.provider === session.active_provider && offer.account === session.account;
  const agent = offer.source === session.source ? '' : ` (${offer.source})`;
  const waitsInPlace = handoff.starts_at !== null && offer.source === session.source;
  return [
    { label: 'Session', value: `${label(session.id)} (${session.source}${isClaim(session) ? ', unverified' : ''})` },
    ...(workdir ? [{ label: 'Directory', value: workdir }] : []),
    { label: 'Model', value: `${from ?? 'unknown'} → ${offer.id}${agent}` },
    ...timingField(session, handoff, now),
    {
      label: 'Paid by',
      value: `${sameAccount ? 'The same account' : offer.provider}: ${BILLING_WORDS[offer.billing]}`,
    },
    ...continuation.fields,
    ...(continuation.notice && !waitsInPlace ? [{ label: 'Old session', value: continuation.notice }] : []),
    ...(continuation.transfer ? transferFields(continuation.transfer.summary) : []),
    { label: 'Reason', value: reason },
    ...(continuation.silent ? [] : [{ label: 'Agent receives', value: instructions }]),
  ];
}
