import { type Field, newAction, propose, requireRevision, revise, type Terms } from '../approvals/action.ts';
import { Refusal } from '../refusal.ts';
import { type Billing, FAILURE_WORDS, isClaim, type Session, sessionName } from '../sessions/session.ts';
import { viewSession } from '../sessions/view.ts';
import { type Call, type Changes, merge, type Outcome, type State } from '../state.ts';
import { label } from '../text.ts';
import { supersede } from './end.ts';
import { type Handoff, openCase, requireCase } from './handoff.ts';
import { leavesFlatRate, requireTarget } from './routes.ts';

export const NOTE_LIMIT = 2000;

/** Starts the message that a resumed agent gets, so that sources do not take it for the person's task. */
export const RESUME_PREFIX = '[Bridgedeck]';

export interface Proposal {
  target: string;
  reason: string;
  note?: string;
  allow_metered?: boolean;
}

const BILLING_WORDS: Record<Billing, string> = {
  flat: 'flat-rate plan',
  metered: 'billed per token',
  unknown: 'billing unknown',
};

function instructionsFor(session: Session, target: string, note: string): string {
  const cause = session.block ? ` after an error (${FAILURE_WORDS[session.block.reason]})` : '';
  const carryOn = 'Carry on with the unfinished request from where it stopped, without redoing finished work.';
  const message = `${RESUME_PREFIX} This conversation has moved to ${target}${cause}. ${carryOn}`;
  return note ? `${message}\n\n${note}` : message;
}

/** Turns a proposal into a handoff and the terms that the person will read. */
function draft(state: State, session: Session, id: string, proposal: Proposal, now: string): [Handoff, Terms] {
  const { reason, allow_metered = false } = proposal;
  const note = proposal.note?.trim() ?? '';
  const offer = requireTarget(state, session, proposal.target, allow_metered, now);
  const { billing } = viewSession(session, state.offers(session));
  const continuation = state.continuation(session, offer);
  const instructions = instructionsFor(session, offer.id, note);
  const { active_model: from, workdir } = session;
  const sameAccount = offer.provider === session.active_provider && offer.account === session.account;
  const fields: Field[] = [
    { label: 'Session', value: `${session.id} (${session.source}${isClaim(session) ? ', unverified' : ''})` },
    ...(workdir ? [{ label: 'Directory', value: workdir }] : []),
    { label: 'Model', value: `${from ?? 'unknown'} → ${offer.id}` },
    {
      label: 'Paid by',
      value: `${sameAccount ? 'The same account' : offer.provider}: ${BILLING_WORDS[offer.billing]}`,
    },
    ...continuation.fields,
    { label: 'Reason', value: reason },
    { label: 'Agent receives', value: instructions },
  ];
  const payload = { session_key: session.key, target: offer.id, instructions, workdir, continuation };
  return [
    {
      ...payload,
      id,
      block_since: session.block?.since ?? null,
      from,
      target_source: offer.source,
      reason,
      note,
      allow_metered,
      stage: null,
      plan: null,
      successor: null,
      outcome: null,
    },
    {
      tier: leavesFlatRate(billing, offer.billing) ? 2 : 1,
      title: `Continue ${label(sessionName(session), 60)} on ${offer.id}`,
      fields,
      payload,
    },
  ];
}

/** Replaces the session's open handoff, if any, and gives the new one's id. */
export function proposeHandoff(
  state: State,
  session: Session,
  proposal: Proposal,
  call: Call,
  announce = true,
): Outcome<string> {
  if (session.continued_in) {
    const message = `Session ${session.id} was already handed off.`;
    throw new Refusal('HANDOFF_SUPERSEDED', message, `Its work continues in ${session.continued_in}.`);
  }
  const id = `h-${call.uuid().slice(0, 8)}`;
  const [handoff, terms] = draft(state, session, id, proposal, call.now);
  const about = { id, kind: 'handoff', session_key: session.key, expires_at: null };
  const action = newAction({ ...terms, ...about, announce: announce && !session.rehearsal }, call);
  const open = openCase(state, session.key, call.now);
  const replaced = open ? supersede(open, `Replaced by ${id}`, call) : {};
  return { value: id, changes: merge(replaced, propose(action, call), { handoffs: [handoff] }) };
}

export function editHandoff(state: State, id: string, revision: number, edit: Partial<Proposal>, call: Call): Changes {
  const { handoff, action, session } = requireCase(state, id);
  requireRevision(action, revision);
  const [edited, terms] = draft(state, session, id, { ...handoff, ...edit }, call.now);
  return merge(revise(action, terms, call), { handoffs: [edited] });
}
