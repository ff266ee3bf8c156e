import type { NewEvent } from '../events.ts';
import type { Changes } from '../state.ts';
import { type Cooldown, coolDown, FAILURE_REACH, payerOf, warmUp } from './cooldown.ts';
import type { UsageWindow } from './headroom.ts';
import { sameModel } from './models.ts';
import { type Block, FAILURE_WORDS, type Facts, type FailureKind, type Reach, type Session } from './session.ts';

export interface FailureSignal {
  is: 'failure';
  reason: FailureKind;
  message: string;
  resets_at: string | null;
  /** Where the vendor says more than the kind implies, such as a limit on one model. */
  reach?: Reach;
}

/** What an observation means for a session's status. */
export type Signal =
  | FailureSignal
  | { is: 'answer'; final: boolean }
  | { is: 'waiting' | 'retrying'; detail: string }
  /** A menu of the CLI's own is open, which may be the one that follows a limit. */
  | { is: 'menu' }
  | { is: 'prompt' | 'working' | 'compacted' | 'idle' | 'exit' };

/** One thing that a source saw, in terms that are the same for every vendor. */
export interface Observation {
  at: string;
  facts?: Partial<Facts>;
  signal?: Signal;
  /** How much of its plan the session's account has used. */
  usage?: UsageWindow[];
  /** Its entry in the session's events, if it deserves one. */
  event?: Pick<NewEvent, 'kind' | 'summary' | 'data'>;
}

export interface Report {
  observations: Observation[];
  /** True for what happened before the relay was looking. It never notifies. */
  history?: boolean;
}

const HISTORY_EVENTS_KEPT = 20;

function blockAfter(session: Session, failure: FailureSignal, at: string): Block {
  const { block, active_model: model } = session;
  const continues =
    block?.reason === failure.reason &&
    sameModel(block.model, model) &&
    (block.resets_at === null || block.resets_at === failure.resets_at || block.resets_at > at);
  return {
    reason: failure.reason,
    reach: failure.reach ?? FAILURE_REACH[failure.reason],
    message: failure.message,
    model,
    since: continues ? block.since : at,
    last_failed_at: at,
    resets_at: failure.resets_at ?? (continues ? block.resets_at : null),
    raised: continues && block.raised,
  };
}

function effectOf(signal: Signal, session: Session, at: string): Partial<Session> {
  switch (signal.is) {
    case 'failure':
      return { status: 'blocked', block: blockAfter(session, signal, at) };
    case 'answer':
      return {
        status: signal.final ? 'idle' : 'running',
        block: null,
        last_answer: { at, model: session.active_model },
      };
    case 'waiting':
    case 'retrying':
      return { status: signal.is, detail: signal.detail };
    case 'menu':
      return session.block ? { status: 'blocked' } : { status: 'waiting', detail: 'your choice in a menu' };
    case 'prompt':
      return { status: 'running' };
    case 'working':
      return session.status === 'blocked' || session.status === 'retrying' ? {} : { status: 'running' };
    case 'compacted':
      if (session.block?.reason !== 'context_overflow') return {};
      return { status: session.status === 'blocked' ? 'idle' : session.status, block: null };
    // Agents call themselves idle, or exit, when they are stuck. The block is what the person needs to see.
    case 'idle':
      return { status: session.block ? 'blocked' : 'idle' };
    case 'exit':
      return { status: session.block && !session.rehearsal ? 'blocked' : 'ended' };
  }
}

function step(before: Session, { at, facts, signal, event }: Observation): Session {
  const session = { ...before, ...facts };
  if (facts?.native) session.native = { ...before.native, ...facts.native };
  if (facts?.active_model && !facts.context_window && !sameModel(before.active_model, facts.active_model)) {
    session.context_window = null;
  }
  if (at > session.updated_at) session.updated_at = at;
  if (!signal) return session;

  if (signal.is === 'answer' || (signal.is === 'prompt' && event)) session.progress++;
  const effect = effectOf(signal, session, at);
  if (effect.status) session.detail = null;
  Object.assign(session, effect);
  const isStill = signal.is === 'idle' || signal.is === 'exit' || (signal.is === 'menu' && session.block);
  if (!isStill) session.dismissed = false;
  if (session.continued_in) session.status = 'handed_off';
  if (session.status !== before.status) session.status_since = at;
  return session;
}

function conclusion(before: Session, session: Session): Pick<NewEvent, 'kind' | 'summary'> | undefined {
  const { block, status } = session;
  if (status === 'blocked' && block && !block.raised) {
    return { kind: 'blocked', summary: `Blocked: ${FAILURE_WORDS[block.reason]}` };
  }
  if (status === 'waiting' && before.status !== 'waiting') {
    return { kind: 'needs_input', summary: `Waiting: ${session.detail}` };
  }
  if (!before.block || block) return undefined;
  if (session.last_answer === before.last_answer) return { kind: 'unblocked', summary: 'A compaction ended the block' };
  if (!session.continued_in) return { kind: 'unblocked', summary: 'A model answered, so the block is over' };
  const summary = `The old session is working again, though its work moved to ${session.continued_in}. Stop one of them`;
  return { kind: 'second_writer', summary };
}

/** Folds a report into a session. Only the state that it ends in counts: a block already overcome raises nothing. */
export function observe(before: Session, known: Cooldown[], report: Report, now: string): Changes {
  let session = before;
  let cooldowns = known;
  let events: NewEvent[] = [];
  for (const observation of report.observations) {
    const { at, signal, event } = observation;
    session = step(session, observation);
    if (signal?.is === 'failure' && session.block) {
      cooldowns = coolDown(cooldowns, payerOf(session), session.block, now);
    } else if (signal?.is === 'answer' && cooldowns.length) {
      cooldowns = warmUp(cooldowns, payerOf(session), session.active_model, at);
    }
    if (event) events.push({ at, category: 'agent', actor: session.source, session_key: session.key, ...event });
  }
  if (session.status === before.status && session.block?.since === before.block?.since) {
    session = { ...session, status_since: before.status_since };
  }
  if (report.history) events = events.slice(-HISTORY_EVENTS_KEPT);

  const fromRelay = { at: now, category: 'relay', actor: 'relay', session_key: session.key } as const;
  const concluded = conclusion(before, session);
  if (concluded) events.push({ ...fromRelay, ...concluded, data: { history: report.history ?? false } });
  else if (!events.length) events.push({ ...fromRelay, kind: SESSION_UPDATED, summary: `Now ${session.status}` });
  if (concluded?.kind === 'blocked' && session.block)
    session = { ...session, block: { ...session.block, raised: true } };
  return { sessions: [session], events, cooldowns: cooldowns === known ? undefined : cooldowns };
}

/** Tells live views to look again. Lists of events leave it out. */
export const SESSION_UPDATED = 'session_updated';
