import * as z from 'zod';
import type { Billing } from '../../../shared/sessions/session.ts';
import { briefly } from '../headless/cli.ts';
import { type Control, initialize, startControl, UNSAVED } from './control.ts';

export interface Catalog {
  /** Who pays when the CLI runs in the relay's environment. */
  billing: Billing;
  /** The same, as a transcript would name it. Null when it is not signed in. */
  credential: string | null;
  models: { id: string; aliases: string[]; context_window: number | null; costs_extra: boolean }[];
}

/** The models of Claude Code 2.1.358, for when the CLI cannot be asked. `models` in the config overrides them. */
export const FALLBACK_CATALOG: Catalog = {
  billing: 'unknown',
  credential: null,
  models: [
    { id: 'claude-opus-5-6', aliases: ['opus'], context_window: 1_000_000, costs_extra: false },
    { id: 'claude-sonnet-5-6', aliases: ['sonnet'], context_window: 1_000_000, costs_extra: false },
    { id: 'claude-haiku-5-5', aliases: ['haiku'], context_window: 1_000_000, costs_extra: false },
  ],
};

/** The closest in ability first. Fable costs twice as much as Opus, so it is never the first choice. */
const PREFERENCE = ['opus', 'sonnet', 'haiku'];

const contextUsage = z.object({ maxTokens: z.number() });

function rank({ id }: { id: string }): number {
  const place = PREFERENCE.findIndex((family) => id.includes(family));
  return place === -1 ? PREFERENCE.length : place;
}

async function windowOf({ ask }: Control, alias: string): Promise<number | null> {
  // With a full id, set_model would spend a token on checking it.
  if (!/^[a-z]+(?:\[\w+\])?$/.test(alias)) return null;
  try {
    await ask({ subtype: 'set_model', model: alias });
    return contextUsage.parse(await ask({ subtype: 'get_context_usage', detail: 'summary' })).maxTokens;
  } catch {
    return null;
  }
}

/** Asks the CLI for its models and their windows. */
export function askCatalog(program: string, cwd: string): Promise<Catalog> {
  const control = startControl({ program, cwd, env: process.env }, UNSAVED);
  return briefly(control.cli, async () => {
    const { models: choices, billing, credential } = await initialize(control);
    const models: Catalog['models'] = [];
    for (const [id, named] of Map.groupBy(choices, (choice) => choice.resolvedModel)) {
      const aliases = named.map(({ value }) => value);
      // On a subscription, the CLI shows a price only for what the plan does not cover.
      const costs_extra =
        billing === 'flat' && named.some(({ description }) => /\$\d|credits|extra usage/i.test(description));
      models.push({ id, aliases, costs_extra, context_window: await windowOf(control, aliases.at(-1) ?? id) });
    }
    return { billing, credential, models: models.sort((a, b) => rank(a) - rank(b)) };
  });
}
