import type { Offer } from '../../../shared/handoffs/routes.ts';
import { lookUp } from '../../../shared/parse.ts';
import { type Cooldown, payerKey } from '../../../shared/sessions/cooldown.ts';
import { sameModel } from '../../../shared/sessions/models.ts';
import type { Billing, Session } from '../../../shared/sessions/session.ts';
import { iso, MINUTE, SECOND } from '../../../shared/time.ts';
import type { Diagnostics } from './client.ts';
import { airlockNotes, type Cooling, type RouterRoute } from './notes.ts';

/** Airlock works on subscription sign-ins, so its Claude routes share their limits with a plain Claude Code's. */
export const ACCOUNT = 'login';

/** The names that Airlock's commands take, in order of preference. The windows are for routers that do not state them. */
const NAMED: [name: string, model: RegExp, window: number][] = [
  ['opus', /^claude-opus-/, 1_000_000],
  ['sol', /^gpt-[\d.]+-sol$/, 272_000],
  ['astra', /^gpt-[\d.]+-astra$/, 922_000],
  ['sonnet', /^claude-sonnet-/, 1_000_000],
  ['terra', /^gpt-[\d.]+-terra$/, 272_000],
  ['grok', /^grok-[\d.]+$/, 500_000],
  ['fable', /^claude-fable-/, 1_000_000],
  ['haiku', /^claude-haiku-/, 200_000],
  ['luna', /^gpt-[\d.]+-luna$/, 272_000],
  ['luna-fast', /^gpt-[\d.]+-luna-fast$/, 272_000],
  ['composer', /^grok-composer-/, 256_000],
];

const PROVIDERS: Record<string, string> = { claude: 'anthropic', gpt: 'openai', grok: 'grok' };
const BILLING_BY_CATEGORY: Record<string, Billing> = { included: 'flat', extra: 'metered', metered: 'metered' };

const namedEntry = (model: string) => NAMED.find(([, pattern]) => pattern.test(model));

export function routeName(model: string | null): string | undefined {
  return namedEntry(model ?? '')?.[0];
}

function routeOfModel(id: string): RouterRoute {
  const [name, , context_window = null] = namedEntry(id) ?? [];
  if (!name) return { id, provider: null, billing: 'unknown', context_window };
  const provider = PROVIDERS[id.split('-')[0] ?? ''] ?? null;
  return { id, provider, billing: name === 'fable' ? 'metered' : 'flat', context_window };
}

export function routeFor(model: string, routes: RouterRoute[]): RouterRoute {
  return routes.find(({ id }) => sameModel(id, model)) ?? routeOfModel(model);
}

function place({ id }: RouterRoute): number {
  const entry = namedEntry(id);
  return entry ? NAMED.indexOf(entry) : NAMED.length;
}

/** `models` stands in for the routes that the older shape lacks. */
export function routesIn({ routes: stated }: Diagnostics, models: string[]): RouterRoute[] {
  const routes =
    stated?.map(({ model, provider, category = '', metered, context_window }): RouterRoute => {
      const billing = metered ? 'metered' : (lookUp(BILLING_BY_CATEGORY, category) ?? 'unknown');
      return { id: model, provider, billing, context_window: context_window ?? routeOfModel(model).context_window };
    }) ?? models.map(routeOfModel);
  return (
    routes
      // A Claude model is listed both with and without its window marker.
      .filter(({ id }) => !routes.some((other) => other.id === `${id}[1m]`))
      .sort((a, b) => place(a) - place(b))
  );
}

export function coolingIn(diagnostics: Diagnostics, now: number): Cooling[] {
  return (
    diagnostics.cooldowns?.map(({ scope, model = null, provider = null, remaining_seconds }) => ({
      provider,
      model: scope === 'provider' ? null : model,
      until: iso(now + remaining_seconds * SECOND),
    })) ?? [
      ...diagnostics.rate_limit_cooldowns.map((model) => ({ provider: null, model, until: null })),
      ...diagnostics.rate_limit_provider_cooldowns.map((provider) => ({ provider, model: null, until: null })),
    ]
  );
}

function cooldownOf(session: Session, route: RouterRoute, cooling: Cooling[]): Cooldown | undefined {
  return cooling
    .filter(({ model, provider }) => (model === null ? provider === route.provider : sameModel(model, route.id)))
    .map(
      ({ until }): Cooldown => ({
        payer: payerKey(session.realm, route.provider, ACCOUNT),
        model: route.id,
        reason: 'rate_limit',
        since: session.updated_at,
        // Without a time, it lasts for as long as the router lists it.
        until: until ?? iso(Date.now() + MINUTE),
        estimated: until === null,
      }),
    )
    .sort((a, b) => b.until.localeCompare(a.until))[0];
}

export function offersOf(session: Session): Offer[] {
  const { routes, cooling } = airlockNotes(session);
  return routes.map((route) => {
    const name = routeName(route.id);
    const cooldown = cooldownOf(session, route, cooling);
    return { ...route, source: session.source, account: ACCOUNT, aliases: name ? [name] : [], cooldown };
  });
}
