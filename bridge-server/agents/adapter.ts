import type { SourceStatus } from '../../shared/api.ts';
import type { Continuation, Handoff } from '../../shared/handoffs/handoff.ts';
import type { Offer } from '../../shared/handoffs/routes.ts';
import type { PermissionPrompt, Verdict } from '../../shared/permissions/prompt.ts';
import type { Report } from '../../shared/sessions/observe.ts';
import type { PermissionLevel } from '../../shared/sessions/permissions.ts';
import type { Billing, Session } from '../../shared/sessions/session.ts';
import type { Paths } from '../setup/paths.ts';
import type { Destination, Transcript } from '../transfer/request.ts';
import type { Worker } from './worker.ts';

/** Where an adapter's observations go. Ids are the agent's own. */
export interface Sink {
  session(id: string): Session | undefined;
  sessions(): Session[];
  /** How far a file had been read at the last report. */
  position(path: string): number | undefined;
  report(id: string, report: Report, position?: { path: string; offset: number }): Promise<void>;
  /** Makes the session at `key` this source's session `id`, with all that is known of it. The old one is unlisted. */
  adopt(id: string, key: string): Promise<void>;
}

export interface AgentSetup {
  paths: Paths;
  /** How the person runs `bridgedeck`, for messages. */
  command: string;
  /** An Airlock router that the person named, and the directory of its session. */
  router?: { url: string; directory: string };
}

/** Puts a call to the person until it is `over`. Null is no answer, and leaves it to the agent's own terminal. */
export type AskPermission = (session: Session, prompt: PermissionPrompt, over: AbortSignal) => Promise<Verdict | null>;

export interface WatchOptions {
  sink: Sink;
  /** For an adapter that `wraps` another: where that one's own sessions go. Missing when they are not watched. */
  unwrapped?: Sink;
  signal: AbortSignal;
  /** Sessions that have been quiet for longer, in ms, are left unread. */
  recentSpan: number;
  askPermission: AskPermission;
  warn(error: unknown): void;
}

export interface Watcher {
  /** Settles when the sessions that were already there have been read. */
  ready: Promise<void>;
  /** Looks at a session now, for a decision that must not rest on stale facts. */
  refresh(session: Session): Promise<void>;
  /** Takes a hook's payload and gives what the hook should print. `fence` has the message for a fenced session. */
  hook?(
    payload: unknown,
    fence: (session: Session) => string | null,
    gone: () => AbortSignal,
  ): object | null | Promise<object | null>;
}

/** How to start an agent on a handoff. */
export interface Start {
  argv: string[];
  cwd: string;
  /** The id that the conversation will have. */
  session_id: string;
  /** Changes to the terminal's environment. Null removes a variable. */
  env: Record<string, string | null>;
}

/** An old process that is still open, and that hooks cannot stop. */
export interface Unfenced {
  /** Says what to exit. */
  notice: string;
  /** True when it may work on by itself, so that starting another would put two agents on one tree. */
  unsafe: boolean;
}

/** What an agent needs in order to give a conversation to another, or take one. */
export interface Portable {
  /** Null when the session has left no transcript. */
  transcriptOf(session: Session): Transcript | null;
  /** `own` is a session that is rewritten for its own agent, and stays with its provider. */
  destination(own?: Session): Destination;
  /** Never more than the session really has. */
  levelOf(session: Session): PermissionLevel;
  /** How to run a conversation that was written for this agent. It never gets more than `level`, nor than its `earlier` session had. */
  arrival(level: PermissionLevel, earlier?: Session): Continuation;
}

/** All that the relay knows about one vendor. */
export interface Adapter {
  source: string;
  /** The source whose agent this one runs. Its watcher then serves both, so that a conversation is in only one. */
  wraps?: string;
  /** The variable that has the session's id in the commands that the agent runs. */
  sessionVariable?: string;
  status(): SourceStatus;
  watch?(options: WatchOptions): Watcher;
  /** Asks the agent which models it has, unless that is known already. Never rejects. */
  loadOffers?(): Promise<void>;
  /** For another agent's session: the models that this one could take it to, if it is installed and signed in. */
  offers(session: Session): Offer[];
  billing(session: Session): Billing;
  /** How one of its own sessions would carry on, on another of its models. */
  continuation(session: Session, target: Offer): Continuation;
  /** What executing such a handoff does besides recording the plan. It may be repeated after a crash. */
  execute?(session: Session, handoff: Handoff): Promise<void>;
  /** `session` is the old one. With a transfer it may be another agent's, and the new transcript is in place. */
  start?(session: Session, handoff: Handoff): Start;
  /** Gives the handoff's message to the resumed session, which is open, if the agent can lose it while starting. */
  resend?(resumed: Session, handoff: Handoff): Promise<void>;
  /** Asked of the old session's adapter. Null when the session is closed or can be fenced. */
  unfenced?(session: Session): Unfenced | null;
  /** Whether the open process goes back to work by itself when its limit resets. */
  continuesByItself?(session: Session): boolean;
  portable?: Portable;
  /** Loads the code that runs jobs. `signal` ends any process that it keeps warm. */
  worker?(signal: AbortSignal): Promise<Worker>;
  /** Adds or removes our hooks and MCP server. Each step gives the file that it changed, or null if it had nothing to do. */
  settings?: Record<'connect' | 'disconnect', () => Promise<(string | null)[]>>;
  /** Why the MCP server that `connect` added cannot start, or null. A hook without curl runs the same files. */
  serverFault?(): Promise<string | null>;
}
