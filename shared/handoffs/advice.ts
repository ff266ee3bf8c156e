import { payerKey, payerOf } from '../sessions/cooldown.ts';
import type { Block, Session } from '../sessions/session.ts';
import type { State } from '../state.ts';
import { type Route, routesOf, usableRoutes } from './routes.ts';

/** The relay's own answer to a block. */
export interface Advice {
  /** The best route, or null when no switch can help. */
  target: string | null;
  message: string;
}

const ACCOUNT_REMEDY: Partial<Record<Block['reason'], string>> = {
  billing_error: 'the account has a billing problem or has reached a spend limit. Settle that with the vendor',
  account_on_hold: 'the account is on hold. Contact the vendor',
  authentication_failed: 'the vendor refused the sign-in. Sign the agent in again',
};

function whyNoSwitch(block: Block, routes: Route[]): string {
  const paid = routes.find((route) => route.needs_opt_in && route.status === 'ready' && !route.is_active);
  if (paid) return `Only ${paid.id} is left, and it is not on a flat rate. Choose it yourself if that is worth it.`;
  if (block.reach === 'account') {
    const wait = block.resets_at ? 'Wait for the reset' : 'No reset time is known; try again later';
    const remedy = ACCOUNT_REMEDY[block.reason] ?? `the limit is plan-wide, so it covers every model. ${wait}`;
    return `No model switch can help: ${remedy}.`;
  }
  if (block.reason === 'context_overflow') {
    return 'No model switch can help: none has a larger window. Compact the conversation, or start a new one.';
  }
  return routes.some((route) => !route.is_active)
    ? 'No model switch can help now: every other model is cooling down or too small.'
    : 'No model switch can help: no other model is known for this session.';
}

export function advise(state: State, session: Session, now: string): Advice | null {
  const { block } = session;
  if (session.status !== 'blocked' || !block) return null;
  const routes = routesOf(state, session, now);
  if (block.resets_at !== null && block.resets_at <= now) {
    return { target: null, message: 'The limit has reset. Send the session a message to carry on.' };
  }
  // A guessed cooldown runs out, but that does not make the same account a way round the block.
  const elsewhere = state
    .offers(session)
    .filter((offer) => payerKey(session.realm, offer.provider, offer.account) !== payerOf(session));
  // A switch that keeps the whole conversation comes first, then a cut on the same model.
  const loss = ({ rewrites, is_active }: Route) => (rewrites ? (is_active ? 1 : 2) : 0);
  const best = usableRoutes(routes)
    .sort((a, b) => loss(a) - loss(b))
    .find((route) => block.reach !== 'account' || elsewhere.some((offer) => offer.id === route.id));
  return best
    ? {
        target: best.id,
        message: `It can continue on ${best.id}${best.is_active ? ', with the conversation cut down' : ''}.`,
      }
    : { target: null, message: whyNoSwitch(block, routes) };
}
