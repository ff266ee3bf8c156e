import type { Offer } from '../handoffs/routes.ts';
import { sameModel } from './models.ts';
import { type Billing, type FailureKind, isClaim, type Session, type Status } from './session.ts';

/** A session as tools, commands and the console show it. */
export interface SessionView {
  id: string;
  /** Unique across sources, where `id` may not be. */
  key: string;
  source: string;
  /** False for a claim: a report that came without a token. */
  verified: boolean;
  status: Status;
  status_since: string;
  /** The failure's message, what it waits for, or which retry it is on. */
  detail: string | null;
  blocked_reason: FailureKind | null;
  resets_at: string | null;
  active_model: string | null;
  active_provider: string | null;
  billing: Billing;
  /** The router's, for a session that runs through one. */
  profile?: string;
  workdir: string | null;
  task: string | null;
  context_tokens: number | null;
  context_window: number | null;
  continued_in: string | null;
  job_id: string | null;
  updated_at: string;
}

export function activeOffer(session: Session, offers: Offer[]): Offer | undefined {
  const own = offers.filter((offer) => offer.source === session.source);
  return (
    own.find((offer) => offer.id === session.active_model) ??
    own.find((offer) => sameModel(offer.id, session.active_model))
  );
}

export function viewSession(session: Session, offers: Offer[]): SessionView {
  const block = session.status === 'blocked' ? session.block : null;
  const offer = activeOffer(session, offers);
  return {
    id: session.id,
    key: session.key,
    source: session.source,
    verified: !isClaim(session),
    status: session.status,
    status_since: session.status_since,
    detail: block?.message ?? session.detail,
    blocked_reason: block?.reason ?? null,
    resets_at: block?.resets_at ?? null,
    active_model: session.active_model,
    active_provider: session.active_provider,
    billing: offer?.billing ?? 'unknown',
    profile: session.profile,
    workdir: session.workdir,
    task: session.task,
    context_tokens: session.context_tokens,
    context_window: session.context_window ?? offer?.context_window ?? null,
    continued_in: session.continued_in,
    job_id: session.job?.id ?? null,
    updated_at: session.updated_at,
  };
}
