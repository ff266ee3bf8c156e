import type { TransferSummary } from '../../shared/handoffs/transfer.ts';

/** An agent's record of one session. It is only ever read. */
export interface Transcript {
  source: string;
  path: string;
  /** The agent's config folder, where a fork's parent and the person's own instructions are. */
  folder: string;
}

/** Where an agent keeps new sessions. */
export interface Destination {
  source: string;
  folder: string;
  /** The agent's own name for the provider, where its transcripts record one. */
  provider?: string;
}

export interface TransferRequest {
  from: Transcript;
  to: Destination;
  model: string;
  window: number;
  workdir: string;
  /** The new session's id, a UUID. */
  session_id: string;
  /** No line that is written is stamped later, so that what the agent adds can be told from what it was given. */
  now: string;
  /** The new transcript is written here, for its owner only. Nothing else is written. */
  staging: string;
  /**
   * For a return trip: the target agent's own earlier session, and the `now` of the transfer that left it.
   * The new session is that history plus what `from` has added since.
   */
  own?: { transcript: Transcript; since: string };
}

export interface PreparedTransfer {
  /** Where the staged file must be put for the agent to find it. */
  destination: string;
  bytes: number;
  /** SHA-256 of the staged file. */
  digest: string;
  summary: TransferSummary;
}
