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
