import type { SourceStatus } from '../../shared/api.ts';
import type { Continuation, Handoff } from '../../shared/handoffs/handoff.ts';
import type { Offer } from '../../shared/handoffs/routes.ts';
import type { Report } from '../../shared/sessions/observe.ts';
import type { Billing, Session } from '../../shared/sessions/session.ts';
import type { Paths } from '../setup/paths.ts';

/** Where an adapter's observations go. Ids are the agent's own. */
export interface Sink {
  session(id: string): Session | undefined;
  sessions(): Session[];
  /** How far a file had been read at the last report. */
  position(path: string): number | undefined;
  report(id: string, report: Report, position?: { path: string; offset: number }): Promise<void>;
}

export interface AgentSetup {
  paths: Paths;
  /** How the person runs `bridgedeck`, for messages. */
  command: string;
}

export interface WatchOptions {
  sink: Sink;
  signal: AbortSignal;
  /** Sessions that have been quiet for longer, in ms, are left unread. */
  recentSpan: number;
  warn(error: unknown): void;
}

export interface Watcher {
  /** Settles when the sessions that were already there have been read. */
  ready: Promise<void>;
  /** Looks at a session now, for a decision that must not rest on stale facts. */
  refresh(session: Session): Promise<void>;
  /** Takes a hook's payload and gives what the hook should print. `fence` has the message for a fenced session. */
  hook?(payload: unknown, fence: (session: Session) => string | null): object | null;
}

/** How to start an agent on a handoff. */
export interface Start {
  argv: string[];
  cwd: string;
  /** The id that the conversation will have. */
  session_id: string;
  /** Changes to the terminal's environment. Null removes a variable. */
  env: Record<string, string | null>;
  notice: string | null;
  /** True when starting now would set two agents to work on one tree. `notice` then says what to exit. */
  unsafe: boolean;
}

/** All that the relay knows about one vendor. */
export interface Adapter {
  source: string;
  status(): SourceStatus;
  watch?(options: WatchOptions): Watcher;
  /** Asks the agent which models it has, unless that is known already. Never rejects. */
  loadOffers?(): Promise<void>;
  offers(session: Session): Offer[];
  billing(session: Session): Billing;
  continuation(session: Session, target: Offer): Continuation;
  start?(session: Session, handoff: Handoff): Start;
  /** Each gives the file that it changed, or null if that was already as it should be. */
  hooks?: { connect(): string | null; disconnect(): string | null };
}
