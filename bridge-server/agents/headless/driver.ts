import type { CompletionRequest, FunctionCall, Usage } from '../../../shared/jobs/completion.ts';
import type { FailureSignal } from '../../../shared/sessions/observe.ts';
import type { AgentRun, Readiness } from '../worker.ts';
import type { Cli, Launch } from './cli.ts';

export interface WorkerSetup {
  /** The state directory. The watchers pass over a process that runs there. */
  home: string;
  env: NodeJS.ProcessEnv;
  /** Ends the process that is kept warm. */
  signal: AbortSignal;
}

export type Account = Omit<Readiness, 'program' | 'login_command'>;

/** How a turn ended. Its text has gone to `say` by then. */
export type Ending =
  { failure: FailureSignal } | { usage: Usage | null; calls?: FunctionCall[]; truncated?: boolean; denied?: string };

export interface Voice {
  say(text: string): void;
  /** What follows is a message of its own. */
  newMessage(): void;
  /** The full id of the model that answers, where the request may have named an alias or none. */
  isModel?(id: string): void;
}

/** A request whose history suits both vendors, and whose `system` also says in words what it demands. */
export interface Prompt extends CompletionRequest {
  /** Whether to have the vendor's API enforce `choice` and `schema` too. */
  enforce: boolean;
}

/** The part of a worker that knows its vendor. `Link` is a started CLI, with the protocol that it speaks. */
export interface Driver<Link extends { cli: Cli }> {
  command: string;
  install_command: string;
  login_command: string;
  provider: string;
  /** The variables that hold a key, and that would be billed instead of a plan. */
  keyVariables: string[];
  /** Whether the vendor stops at `max_tokens` by itself. */
  countsTokens: boolean;
  account(launch: Launch): Promise<Account>;
  /** Whether a plan is signed in, where the CLI can tell that sooner than it tells its `account`. */
  hasPlan?(launch: Launch): Promise<boolean | undefined>;
  startRun(launch: Launch, run: AgentRun): Link;
  run(link: Link, run: AgentRun, voice: Voice): Promise<Ending>;
  /** The process may be started long before its request is known. */
  startCompletion(launch: Launch, model: string | null): Promise<Link>;
  complete(link: Link, prompt: Prompt, voice: Voice, model: string | null): Promise<Ending>;
}

/** Thrown by a driver whose CLI has nobody to bill. */
export class SignedOut extends Error {}
