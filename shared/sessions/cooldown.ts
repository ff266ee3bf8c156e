import { after, MINUTE } from '../time.ts';
import { sameModel } from './models.ts';
import type { Block, FailureKind, Reach, Session } from './session.ts';

export const FAILURE_REACH: Record<FailureKind, Reach> = {
  rate_limit: 'account',
  billing_error: 'account',
  account_on_hold: 'account',
  authentication_failed: 'account',
  overloaded: 'model',
  server_error: 'model',
  model_not_found: 'model',
  max_output_tokens: 'model',
  context_overflow: 'session',
  unknown: 'session',
};

export const COOLDOWN_WITHOUT_RESET = 15 * MINUTE;

export interface Cooldown {
  payer: string;
  /** Null cools the whole account. */
  model: string | null;
  reason: FailureKind;
  since: string;
  until: string;
  /** True when no reset time is known, and `until` is only when to try again. */
  estimated: boolean;
}

/** Realms never share a payer, so a claim cannot cool a verified session's routes. */
export function payerKey(realm: string, provider: string | null, account: string | null): string {
  return JSON.stringify([realm, provider, account]);
}

export function payerParts(payer: string): { provider: string | null; account: string | null } {
  const [, provider = null, account = null]: (string | null)[] = JSON.parse(payer);
  return { provider, account };
}

export function payerOf(session: Session): string {
  return payerKey(session.realm, session.active_provider, session.account);
}

function covers(cooldown: Cooldown, payer: string, model: string | null): boolean {
  return cooldown.payer === payer && (cooldown.model === null || sameModel(cooldown.model, model));
}

/** The longest cooldown in force on a model. */
export function cooldownOn(cooldowns: Cooldown[], payer: string, model: string, now: string): Cooldown | undefined {
  return cooldowns
    .filter((cooldown) => cooldown.until > now && covers(cooldown, payer, model))
    .sort((a, b) => b.until.localeCompare(a.until))[0];
}

export function coolDown(cooldowns: Cooldown[], payer: string, block: Block, now: string): Cooldown[] {
  if (block.reach === 'session' || (block.reach === 'model' && block.model === null)) return cooldowns;
  const added: Cooldown = {
    payer,
    model: block.reach === 'model' ? block.model : null,
    reason: block.reason,
    since: block.last_failed_at,
    until: block.resets_at ?? after(block.last_failed_at, COOLDOWN_WITHOUT_RESET),
    estimated: block.resets_at === null,
  };
  if (added.until <= now) return cooldowns;
  const current = cooldowns.filter((cooldown) => cooldown.until > now);
  const earlier = current.find((cooldown) => cooldown.payer === payer && cooldown.model === added.model);
  // A known reset time outranks an estimate.
  if (earlier && added.estimated && !earlier.estimated) return cooldowns;
  return [...current.filter((cooldown) => cooldown !== earlier), added];
}

/** An answer proves that the model and its account work again. */
export function warmUp(cooldowns: Cooldown[], payer: string, model: string | null, at: string): Cooldown[] {
  const disproved = (cooldown: Cooldown) => cooldown.since <= at && covers(cooldown, payer, model);
  return cooldowns.some(disproved) ? cooldowns.filter((cooldown) => !disproved(cooldown)) : cooldowns;
}
