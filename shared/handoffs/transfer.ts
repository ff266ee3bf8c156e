/** A count of things of one kind, named in the plural: "tool outputs". */
export interface Tally {
  what: string;
  count: number;
}

/** What becomes of a conversation on its way to another agent or a smaller window. */
export interface TransferSummary {
  carried: Tally[];
  shortened: Tally[];
  dropped: Tally[];
  redacted: Tally[];
  /** Text that Bridgedeck itself puts before the agent, such as the worktree's state. */
  added: string[];
  /** Estimated, and on the high side. */
  tokens: number;
  window: number;
  /** True when the target gets its own earlier history back, with only the other agent's work added. */
  returning: boolean;
}

/** A conversation that has been rewritten as a new session, and waits to be put in place. */
export interface Transfer {
  session_id: string;
  /** The old session's `progress` when it was read. If that has moved, this is stale. */
  progress: number;
  /** The old session's mode, from which the new one's permissions were worked out. */
  permission_mode: string | null;
  prepared_at: string;
  /** SHA-256 of the new transcript, so that the approval covers every byte of it. */
  digest: string;
  destination: string;
  summary: TransferSummary;
}
