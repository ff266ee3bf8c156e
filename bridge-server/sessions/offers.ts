import type { Offer } from '../../shared/handoffs/routes.ts';
import { sameModel } from '../../shared/sessions/models.ts';
import type { Session } from '../../shared/sessions/session.ts';
import type { Adapter } from '../agents/adapter.ts';
import type { Config } from '../setup/config.ts';

function isNamed(offer: Offer, name: string): boolean {
  return sameModel(offer.id, name) || offer.aliases.includes(name);
}

/** An agent's own list of models, with the person's additions, corrections and order of preference. */
export function offersFor(adapter: Adapter, session: Session, config: Config, extraModels: string[]): Offer[] {
  const settings = Object.entries(config.models);
  const added = settings.filter(([, model]) => model.source === session.source).map(([id]) => id);
  const offers = adapter.offers(session);
  for (const id of [...extraModels, ...added, session.active_model]) {
    if (id === null || offers.some((offer) => isNamed(offer, id))) continue;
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
  return offers
    .flatMap((offer) => {
      const { hidden, source: _, ...corrections } = settings.find(([name]) => isNamed(offer, name))?.[1] ?? {};
      return hidden && !sameModel(offer.id, session.active_model) ? [] : [{ ...offer, ...corrections }];
    })
    .sort((a, b) => rank(a) - rank(b));
}
