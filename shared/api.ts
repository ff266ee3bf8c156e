import type { Field, Intent, Tier } from './approvals/action.ts';
import type { JournalEvent } from './events.ts';
import type { Advice } from './handoffs/advice.ts';
import type { Grant } from './handoffs/grants.ts';
import type { HandoffView } from './handoffs/handoff.ts';
import type { Route } from './handoffs/routes.ts';
import type { Meter } from './sessions/headroom.ts';
import type { SessionView } from './sessions/view.ts';

export const DEFAULT_PORT = 4783;

export const SCOPES = ['read', 'submit', 'control', 'workflows', 'report', 'admin'] as const;
export type Scope = (typeof SCOPES)[number];

/** Where the relay looks for one agent, and what it found. */
export interface SourceStatus {
  source: string;
  name: string;
  looked_in: string[];
  /** The agent's program, if it is on PATH. */
  program: string | null;
  install_command: string | null;
  /** Whether our hooks are installed. Null where there are none to install. */
  connected: boolean | null;
  connect_command: string | null;
  /** Something that stops the source from working fully, with its remedy. */
  problem: string | null;
}

/** An action that waits for the person. */
export interface ActionView {
  id: string;
  kind: string;
  session_key: string | null;
  client?: string;
  revision: number;
  tier: Tier;
  title: string;
  fields: Field[];
  payload: unknown;
  /** True when it lets in a new approver, which no other approver may do. */
  terminal_only: boolean;
  proposer: string;
  created_at: string;
  announce: boolean;
  requested: Intent | null;
  /** Other pending actions that a decision on this one also answers. */
  covers: string[];
  /** What an approver's proof covers. */
  digest: string;
}

/** GET /relay/api/overview */
export interface Overview {
  version: string;
  /** The stream continues from here. */
  last_event_id: number;
  /** How to run `bridgedeck` in the person's shell. Append a subcommand. */
  command: string;
  /** Whether a terminal is attached and will ask for approvals. */
  terminal_attached: boolean;
  /** Whether the caller's token has the `control` scope. */
  may_control: boolean;
  /** The key of the session that the tools act on by default. */
  default_session: string | null;
  /** Those that need attention first. */
  sessions: SessionView[];
  actions: ActionView[];
  /** Those that have not ended. */
  handoffs: HandoffView[];
  grants: GrantView[];
  /** Each lets one console tab start work on a profile. They are revoked as other grants are. */
  tab_grants: { id: string; profile: string; until: string }[];
  meters: Meter[];
  approvers: ApproverView[];
  /** True while there is no passkey, and a session has a route that would need one. */
  passkey_wanted: boolean;
  /** After "revoke everything", until the person lifts it. */
  paused: boolean;
  sources: SourceStatus[];
}

/** A standing consent that is in force. Rejecting its id revokes it. */
export interface GrantView extends Grant {
  id: string;
}

export interface HandoffDetail extends HandoffView {
  /** The first nonce, while approved. */
  approval_token: string | null;
  /** The second nonce, while executed and unspent. */
  resume_token: string | null;
  resume_command: string | null;
  resume_notice: string | null;
}

/** GET /relay/api/session?key=… */
export interface SessionDetail {
  session: SessionView;
  routes: Route[];
  advice: Advice | null;
  /** The latest one, ended or not. */
  handoff: HandoffDetail | null;
  /** The newest 100, oldest first. */
  events: JournalEvent[];
}

/** POST /relay/api/handoffs/:id/resume */
export interface ResumeResult {
  /** The terminal that was opened. With null, the person runs `command`. */
  terminal: string | null;
  command: string;
  notice: string | null;
}

/** POST /relay/api/sign-in/requests */
export interface SignInRequest {
  id: string;
  /** Claims the token once the request is approved. */
  secret: string;
  /** Shown in the page and by the approver, for the person to compare. */
  code: string;
}

/** An entry of GET /relay/api/tools */
export interface ToolListing {
  name: string;
  title: string;
  description: string;
  inputSchema: Record<string, unknown>;
  annotations: { readOnlyHint?: boolean; untrustedContentHint?: boolean; consequentialHint?: boolean };
}

export const APPROVER_NAME_LIMIT = 60;

export interface ApproverView {
  id: string;
  kind: 'extension' | 'passkey';
  name: string;
  created_at: string;
}

/** A request to add an approver. GET /relay/api/enrolments/:id waits for the terminal's answer. */
export interface Enrolment extends Omit<SignInRequest, 'secret'> {
  /** Approves it where no terminal is attached. */
  command: string;
}

/** POST /relay/api/pairings */
export interface Pairing extends Enrolment {
  /** It works from the moment that the pairing is approved. */
  token: string;
}
