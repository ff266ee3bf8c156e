import type { Action } from './approvals/action.ts';
import type { EventQuery, JournalEvent, NewEvent } from './events.ts';
import type { Continuation, Handoff, ResumeCommand } from './handoffs/handoff.ts';
import type { Offer } from './handoffs/routes.ts';
import type { Cooldown } from './sessions/cooldown.ts';
import type { Meter } from './sessions/headroom.ts';
import type { Session } from './sessions/session.ts';

/** Everything that the rules may read. They do no I/O themselves: a host supplies this and commits their changes. */
export interface State {
  /** The sessions worth listing, in any order. */
  sessions(): Session[];
  session(key: string): Session | undefined;
  cooldowns(): Cooldown[];
  meters(): Meter[];
  isPaused(): boolean;
  action(id: string): Action | undefined;
  /** Pending or approved, oldest first. */
  openActions(): readonly Action[];
  handoff(id: string): Handoff | undefined;
  latestHandoff(sessionKey: string): Handoff | undefined;
  /** The handoff that made this session, as a fork or a transfer. */
  parentHandoff(sessionKey: string): Handoff | undefined;
  events(query: EventQuery): JournalEvent[];
  countEvents(query: EventQuery): number;
  /** The models that a session could continue on, the most preferred first. */
  offers(session: Session): Offer[];
  /** Whether its conversation can be rewritten as a new session. */
  isPortable(session: Session): boolean;
  /** How the session would continue on a model, as it is or `rewritten`. May throw `Unprepared`. */
  continuation(session: Session, target: Offer, rewritten: boolean): Continuation;
  /** Null for an agent that the relay does not launch. */
  resumeCommand(session: Session, handoff: Handoff): ResumeCommand | null;
}

/** The host needs slow work for an answer. It runs the rule again once `work` has settled. */
export class Unprepared extends Error {
  readonly work: Promise<unknown>;

  constructor(work: Promise<unknown>) {
    super('The answer is being prepared');
    this.work = work;
  }
}

/** Who is asking, when, and the randomness that a rule may need. */
export interface Call {
  actor: string;
  now: string;
  uuid(): string;
}

export interface Changes {
  sessions?: Session[];
  /** Replaces all cooldowns. */
  cooldowns?: Cooldown[];
  /** Replaces all meters. */
  meters?: Meter[];
  actions?: Action[];
  handoffs?: Handoff[];
  events?: NewEvent[];
}

export interface Outcome<T> {
  value: T;
  changes: Changes;
}

export function merge(...parts: Changes[]): Changes {
  return {
    sessions: parts.flatMap((part) => part.sessions ?? []),
    cooldowns: parts.findLast((part) => part.cooldowns)?.cooldowns,
    meters: parts.findLast((part) => part.meters)?.meters,
    actions: parts.flatMap((part) => part.actions ?? []),
    handoffs: parts.flatMap((part) => part.handoffs ?? []),
    events: parts.flatMap((part) => part.events ?? []),
  };
}
