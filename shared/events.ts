/**
 * - `agent`: what a session reported. Its kind and text are untrusted.
 * - `relay`: what the relay concluded, such as `blocked`.
 * - `tool`: one call of a tool, with its input and output.
 * - `decision`: who proposed, approved or refused what.
 * - `job`: what a job did, with secrets redacted. `data.client` says whose it is.
 */
export const EVENT_CATEGORIES = ['agent', 'relay', 'tool', 'decision', 'job'] as const;
export type EventCategory = (typeof EVENT_CATEGORIES)[number];

/** These make up the audit log: hash-chained, and kept for good. */
export const isKept = ({ category }: NewEvent) => category === 'decision' || category === 'job';

export interface NewEvent {
  at: string;
  category: EventCategory;
  kind: string;
  actor: string;
  session_key: string | null;
  summary: string;
  data?: Record<string, unknown>;
}

export interface JournalEvent extends NewEvent {
  /** Global and increasing. It is also the event stream's id. */
  id: number;
}

export interface EventQuery {
  categories: readonly EventCategory[];
  session_key?: string;
  kinds?: readonly string[];
  /** With it, the oldest matches after this id; without it, the newest. Either way in ascending order. */
  since_id?: number;
  before_id?: number;
  limit: number;
}

/** The kind of a `relay` event that carries a notification to paired extensions. */
export const NOTICE = 'notice';
