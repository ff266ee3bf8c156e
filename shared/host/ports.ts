import type { ResumeResult, SourceStatus } from '../api.ts';
import type { NewEvent } from '../events.ts';
import type { Handoff } from '../handoffs/handoff.ts';
import type { Session } from '../sessions/session.ts';

// What a host supplies to the services in this folder. The relay is one host, and the demo is the other.

export interface Journal {
  /** Runs `work` with nothing in between, and undoes it if it throws. Settles once it is stored. */
  transact<T>(work: () => T): Promise<T>;
  /** Only inside `transact`. */
  append(event: NewEvent): unknown;
  /** Waits while `unchanged` holds, for `seconds` at most. */
  waitWhile(unchanged: () => boolean, seconds: number, signal: AbortSignal): Promise<void>;
  events: { lastId(): number };
}

export interface Sources {
  statuses(): SourceStatus[];
  /** Refuses an agent that the host cannot start. */
  requireAgent(name: string): void;
  /** Settles once sessions and their routes are known. */
  routesReady(): Promise<void>;
  /** Takes in whatever the session has done that is not known yet. */
  refresh(session: Session): Promise<void>;
}

export interface Launcher {
  execute(actor: string, id: string, nonce: string): Promise<void>;
  resume(actor: string, id: string, nonce: string): Promise<ResumeResult>;
  /** The rest of "approve and resume". Says what happened. */
  carryThrough(actor: string, id: string, nonce: string): Promise<string>;
}

export interface HandoffIndex {
  /** Executed, and not ended yet. */
  inFlight(): Handoff[];
}
