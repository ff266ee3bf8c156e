import type { Offer } from '../../shared/handoffs/routes.ts';
import { sameModel } from '../../shared/sessions/models.ts';
import type { Session } from '../../shared/sessions/session.ts';
import type { Adapter } from '../agents/adapter.ts';
import type { Config } from '../setup/config.ts';

function isNamed(offer: Offer, name: string): boolean {
  return sameModel(offer.id, name) || offer.aliases.includes(name);
}

/** The agent's own models, then those of the `others`, with the person's additions, corrections and order. */
export function offersFor(
  adapter: Adapter,
  others: Adapter[],
  session: Session,
  config: Config,
  extraModels: string[],
): Offer[] {
  const settings = Object.entries(config.models);
  const added = settings.filter(([, model]) => model.source === session.source).map(([id]) => id);
  const offers = adapter.offers(session);
  const foreign = others.flatMap((other) => other.offers(session));
  for (const id of [...extraModels, ...added, session.active_model]) {
    const known = id === session.active_model ? offers : [...offers, ...foreign];
    if (id === null || known.some((offer) => isNamed(offer, id))) continue;
    const { source, active_provider: provider, account } = session;
    offers.push({
      id,
      source,
      provider,
      account,
      billing: adapter.billing(session),
      context_window: null,
      aliases: [],
    });
  }

  const rank = (offer: Offer) => {
    const place = config.prefer.findIndex((name) => isNamed(offer, name));
    return place === -1 ? config.prefer.length : place;
  };
  return [...offers, ...foreign.filter(({ id }) => !offers.some((offer) => offer.id === id))]
    .flatMap((offer) => {
      const { hidden, source: _, ...corrections } = settings.find(([name]) => isNamed(offer, name))?.[1] ?? {};
      return hidden && !sameModel(offer.id, session.active_model)
        ? []
        : [{ ...offer, billing: config.billing[offer.source] ?? offer.billing, ...corrections }];
    })
    .sort((a, b) => rank(a) - rank(b));
}
