import { Refusal } from '../refusal.ts';
import { type Cooldown, cooldownOn, payerKey } from '../sessions/cooldown.ts';
import { headroomOf } from '../sessions/headroom.ts';
import { sameModel } from '../sessions/models.ts';
import { type Billing, FAILURE_WORDS, type FailureKind, type Session } from '../sessions/session.ts';
import { activeOffer, viewSession } from '../sessions/view.ts';
import type { State } from '../state.ts';

/** A model that an agent can run, and the account that would pay. */
export interface Offer {
  id: string;
  /** The agent that would run it. */
  source: string;
  provider: string | null;
  account: string | null;
  billing: Billing;
  context_window: number | null;
  /** Short names that also select it, such as `sonnet`. */
  aliases: string[];
  /** True when the model cannot take the session's history as it is, though its agent is the same. */
  needs_rewrite?: boolean;
  /** A cooldown that the agent itself keeps on it. */
  cooldown?: Cooldown;
}

/** An offer as it stands for one session, now. */
export interface Route {
  id: string;
  /** The agent that would run it. */
  source: string;
  provider: string | null;
  status: 'ready' | 'cooldown';
  cooldown_until: string | null;
  /** True when `cooldown_until` is only when to try again, as no reset time is known. */
  cooldown_estimated: boolean;
  cooldown_reason: FailureKind | null;
  metered: boolean;
  billing: Billing;
  /** True when moving there could spend money that the session does not spend now. */
  needs_opt_in: boolean;
  context_window: number | null;
  /** Null when the context's size or the window is not known. */
  fits_session_context: boolean | null;
  /** True when the conversation would be rewritten to fit: for another agent, or to cure an overflow. */
  rewrites: boolean;
  /** The share of the plan's limit that is left, from 0 to 1, where known. */
  provider_headroom: number | null;
  is_active: boolean;
}

export function leavesFlatRate(from: Billing, to: Billing): boolean {
  return from === 'flat' && to !== 'flat';
}

export function hasTier2Route(state: State, session: Session): boolean {
  const offers = state.offers(session);
  const { billing } = viewSession(session, offers);
  return offers.some((offer) => leavesFlatRate(billing, offer.billing));
}

function fits(session: Session, currentWindow: number | null, window: number | null): boolean | null {
  if (window === null) return null;
  // The last size on record is from before the request that overflowed, so only a larger window can help.
  if (session.block?.reason === 'context_overflow' && currentWindow !== null) return window > currentWindow;
  return session.context_tokens === null ? null : session.context_tokens < window;
}

export function routesOf(state: State, session: Session, now: string): Route[] {
  const offers = state.offers(session);
  const cooldowns = [...state.cooldowns(), ...offers.flatMap((offer) => offer.cooldown ?? [])];
  const active = activeOffer(session, offers);
  const { billing, context_window } = viewSession(session, offers);
  const overflowed = session.block?.reason === 'context_overflow';
  return offers.map((offer) => {
    const payer = payerKey(session.realm, offer.provider, offer.account);
    const cooldown = cooldownOn(cooldowns, payer, offer.id, now);
    const cuts = overflowed && offer.context_window === context_window;
    const rewrites =
      offer.source !== session.source ||
      ((cuts || offer.needs_rewrite || (overflowed && offer === active)) && state.isPortable(session));
    return {
      id: offer.id,
      source: offer.source,
      provider: offer.provider,
      status: cooldown ? 'cooldown' : 'ready',
      cooldown_until: cooldown?.until ?? null,
      cooldown_estimated: cooldown?.estimated ?? false,
      cooldown_reason: cooldown?.reason ?? null,
      metered: offer.billing === 'metered',
      billing: offer.billing,
      needs_opt_in: leavesFlatRate(billing, offer.billing) || (offer.billing === 'metered' && billing !== 'metered'),
      context_window: offer.context_window,
      fits_session_context: rewrites || fits(session, context_window, offer.context_window),
      rewrites,
      provider_headroom: isUsedUp(cooldown) ? 0 : headroomOf(state.meters(), payer, now),
      is_active: offer === active,
    };
  });
}

function isUsedUp(cooldown: Cooldown | undefined): boolean {
  return cooldown?.reason === 'rate_limit' && cooldown.model === null && !cooldown.estimated;
}

/** Why a route cannot be the target, if it cannot. */
export function objection(route: Route, allowMetered: boolean): { code: string; message: string } | undefined {
  if (route.is_active && !route.rewrites)
    return { code: 'TARGET_IS_ACTIVE_MODEL', message: `The session is already on ${route.id}.` };
  if (route.cooldown_reason) {
    const until = route.cooldown_estimated ? 'no reset time is known' : `until ${route.cooldown_until}`;
    const message = `${route.id} is cooling down (${FAILURE_WORDS[route.cooldown_reason]}; ${until}).`;
    return { code: 'ROUTE_UNAVAILABLE', message };
  }
  if (route.fits_session_context === false) {
    const message = `The conversation does not fit the ${route.context_window}-token window of ${route.id}.`;
    return { code: 'CONTEXT_EXCEEDS_ROUTE_WINDOW', message };
  }
  if (route.needs_opt_in && !allowMetered) {
    const message = `${route.id} ${route.metered ? 'is' : 'may be'} billed per token. Set allow_metered to propose it.`;
    return { code: 'METERED_ROUTE_REQUIRES_OPT_IN', message };
  }
  return undefined;
}

export function usableRoutes(routes: Route[]): Route[] {
  return routes.filter((route) => !objection(route, false));
}

export interface Choice {
  target: string;
  allow_metered?: boolean;
  /** The reset to wait for, if any. The route is judged as it will be then. */
  starts_at?: string | null;
}

export function offerNamed(offers: Offer[], name: string): Offer | undefined {
  return (
    offers.find(({ id }) => id === name) ??
    offers.find(({ id, aliases }) => sameModel(id, name) || aliases.includes(name.toLowerCase()))
  );
}

/** What a choice selects, or a refusal that lists what would work. */
export function requireTarget(
  state: State,
  session: Session,
  choice: Choice,
  now: string,
): { offer: Offer; route: Route } {
  const { target: name, allow_metered = false, starts_at } = choice;
  const offer = offerNamed(state.offers(session), name);
  const routes = routesOf(state, session, starts_at && starts_at > now ? starts_at : now);
  const route = routes.find(({ id }) => id === offer?.id);
  // Waiting for a reset is the one way to continue on the same model unchanged.
  const problem = route && objection(starts_at ? { ...route, is_active: false } : route, allow_metered);
  if (offer && route && !problem) return { offer, route };

  const usable = usableRoutes(routes).map(({ id }) => id);
  const ownReset = (session.block?.resets_at ?? '') > now;
  const awaited = route?.cooldown_until && !route.cooldown_estimated ? route.id : ownReset && session.active_model;
  const hint = [
    usable.length ? `These would work: ${usable.join(', ')}.` : 'No other route is usable now.',
    ...(awaited && !starts_at ? [`To wait for the reset, propose ${awaited} with when: "at_reset".`] : []),
  ].join(' ');
  const unknown = { code: 'UNKNOWN_ROUTE', message: `This session has no route named ${JSON.stringify(name)}.` };
  const { code, message } = problem ?? unknown;
  throw new Refusal(code, message, hint);
}
