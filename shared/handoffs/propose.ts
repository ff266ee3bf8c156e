import { newAction, propose, requireRevision, revise, type Terms } from '../approvals/action.ts';
import { Refusal } from '../refusal.ts';
import { FAILURE_WORDS, type Session, sessionName } from '../sessions/session.ts';
import { viewSession } from '../sessions/view.ts';
import { type Call, type Changes, merge, type Outcome, type State } from '../state.ts';
import { label } from '../text.ts';
import { supersede } from './end.ts';
import { type Handoff, openCase, requireCase, type When } from './handoff.ts';
import { previewOf } from './preview.ts';
import { leavesFlatRate, offerNamed, requireTarget, routesOf } from './routes.ts';

export const NOTE_LIMIT = 2000;

/** Starts the message that a resumed agent gets, so that sources do not take it for the person's task. */
export const RESUME_PREFIX = '[Bridgedeck]';

export interface Proposal {
  target: string;
  reason: string;
  note?: string;
  allow_metered?: boolean;
  when?: When;
}

/** All the new text that the agent will receive. */
function instructionsFor(session: Session, target: string, waits: boolean, note: string): string {
  const cause = session.block ? ` after an error (${FAILURE_WORDS[session.block.reason]})` : '';
  const what = waits ? 'The limit has reset.' : `This conversation has moved to ${target}${cause}.`;
  const carryOn = session.block
    ? 'Carry on with the unfinished request from where it stopped, without redoing finished work.'
    : 'Carry on with any request that is unfinished. If none is, say where things stand and wait.';
  return [`${RESUME_PREFIX} ${what} ${carryOn}`, note].filter(Boolean).join('\n\n');
}

/** The target's own reset comes first: it may be another vendor's, or later than this session was told. */
function resetOf(state: State, session: Session, target: string, now: string): string {
  const wanted = offerNamed(state.offers(session), target);
  const route = routesOf(state, session, now).find(({ id }) => id === wanted?.id);
  const own = session.block?.resets_at ?? '';
  const cooling = route && !route.cooldown_estimated && route.cooldown_until;
  // On its own model, a session also waits out the time that it was told itself.
  if (cooling && !(route.is_active && own > cooling)) return cooling;
  if (own) return own;
  throw new Refusal('INVALID_INPUT', 'when: No reset time is known for this session.', 'Propose it for "now".');
}

/** Turns a proposal into a handoff and the terms that the person will read. */
function draft(state: State, session: Session, id: string, proposal: Proposal, now: string): [Handoff, Terms] {
  const { reason, allow_metered = false } = proposal;
  const note = proposal.note?.trim() ?? '';
  const starts_at = proposal.when === 'at_reset' ? resetOf(state, session, proposal.target, now) : null;
  const { offer, route } = requireTarget(state, session, { ...proposal, starts_at }, now);
  const continuation = state.continuation(session, offer, route.rewrites);
  const instructions = instructionsFor(session, offer.id, starts_at !== null && route.is_active, note);
  const { key: session_key, workdir, block } = session;
  const payload = { session_key, target: offer.id, starts_at, instructions, workdir, continuation };
  const handoff: Handoff = {
    ...payload,
    id,
    block_since: block?.since ?? null,
    from: session.active_model,
    target_source: offer.source,
    return_at: offer.source === session.source ? null : (block?.resets_at ?? null),
    reason,
    note,
    allow_metered,
    stage: null,
    plan: null,
    successor: null,
    outcome: null,
  };
  const { billing } = viewSession(session, state.offers(session));
  return [
    handoff,
    {
      tier: leavesFlatRate(billing, offer.billing) ? 2 : 1,
      title: `Continue ${label(sessionName(session), 60)} on ${label(offer.id)}${starts_at ? ' at the reset' : ''}`,
      fields: previewOf(session, handoff, offer, now),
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
  const [edited, terms] = draft(
    state,
    session,
    id,
    { ...handoff, when: handoff.starts_at ? 'at_reset' : 'now', ...edit },
    call.now,
  );
  return merge(revise(action, terms, call), { handoffs: [edited] });
}
