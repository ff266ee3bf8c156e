import type { Answer, CompletionRequest, Image } from '../../shared/jobs/completion.ts';
import type { ChildTask, ToolObservation } from '../../shared/jobs/observation.ts';
import type { PermissionPrompt } from '../../shared/permissions/prompt.ts';
import type { FailureSignal } from '../../shared/sessions/observe.ts';
import type { PermissionLevel } from '../../shared/sessions/permissions.ts';
import type { Billing } from '../../shared/sessions/session.ts';

/** Who a run would be billed to. `provider` and `account` are spelled as in that agent's sessions. */
export interface Readiness {
  program: string | null;
  signed_in: boolean;
  provider: string;
  account: string | null;
  billing: Billing;
  /** Whose bill it would be on, as the ledger names the vendor. */
  vendor: string;
  /** What a run uses when its profile names no model. */
  default_model: string | null;
  login_command: string;
}

interface Run {
  model: string | null;
  /** Without it, an API key in the environment is used only if there is no plan to sign in to. */
  preferKey: boolean;
  /** Past this much output, in bytes, the run is stopped with OUTPUT_LIMIT. */
  outputLimit: number;
  /** Ends the whole process tree. The run then rejects with the signal's reason, once the tree is gone. */
  signal: AbortSignal;
  /** The process that does the work, which leads a process group of its own. */
  onStart(pid: number): void;
  /** Each piece of the answer, as it is produced. Never half a character. */
  onText(text: string): void;
}

export interface AgentRun extends Run {
  cwd: string;
  level: PermissionLevel;
  prompt: string;
  images: Image[];
  /** The session to continue. With null a new one starts. */
  resume: string | null;
  /** Called before the model is. */
  onSession(id: string): Promise<void>;
  onTool(observation: ToolObservation): void;
  onChild(task: ChildTask): void;
  /** It may never settle. There is no `prompt` for a request that cannot be shown exactly. */
  mayUse(prompt: PermissionPrompt | undefined): Promise<boolean>;
}

export interface CompletionRun extends Run {
  request: CompletionRequest;
}

/** The vendor said no. Anything else that goes wrong is a Refusal: CLI_MISSING, SIGNED_OUT, CLI_FAILED, OUTPUT_LIMIT. */
export type RunResult =
  | {
      answer: Answer;
      /** A tool that the agent was refused, so that its answer may not mean that the work is done. */
      denied?: string;
      /** For a completion: the full id of the model that answered. */
      model?: string;
    }
  | { failure: FailureSignal };

/** Drives one agent's official CLI with nobody at the terminal. */
export interface Worker {
  /** Remembered for a while, unless `fresh`. Never rejects. */
  readiness(preferKey: boolean, fresh?: boolean): Promise<Readiness>;
  /** One turn with the agent's own tools, in a session that it saves as usual. */
  run(run: AgentRun): Promise<RunResult>;
  /** One turn with no native tool. It reads nothing from the machine, saves no session, and shares no state. */
  complete(run: CompletionRun): Promise<RunResult>;
}
