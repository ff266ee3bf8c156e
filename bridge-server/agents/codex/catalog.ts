import * as z from 'zod';
import type { Billing } from '../../../shared/sessions/session.ts';
import { briefly, type Launch, startCli } from '../headless/cli.ts';
import { type Ask, withAppServer } from './app-server.ts';
import { VENDOR } from './notes.ts';

const modelSchema = z.object({
  slug: z.string().regex(/^\w/),
  visibility: z.string().default('list'),
  priority: z.number().default(0),
  supported_in_api: z.boolean().default(true),
  context_window: z.number().nullish(),
  effective_context_window_percent: z.number().default(100),
  comp_hash: z.string().nullish(),
  /** The model that Codex would rather start, and asks about first. */
  upgrade: z.object({ model: z.string() }).nullish(),
});
export type Model = z.infer<typeof modelSchema>;

export interface Catalog {
  /** The provider that a new session gets, and who pays there. */
  provider: string;
  billing: Billing;
  signedIn: boolean;
  /** The model in the person's config. */
  chosen?: string;
  /** The chosen one, then Codex's own order, which has the most capable first. */
  models: Model[];
}

const configSchema = z.object({
  config: z.object({ model_provider: z.string().nullish(), model: z.string().nullish() }),
});
const accountSchema = z.object({ account: z.object({ type: z.string() }).nullable(), requiresOpenaiAuth: z.boolean() });

const BILLING_BY_SIGN_IN: Record<string, Billing> = { chatgpt: 'flat', apiKey: 'metered' };

export async function askAccount(ask: Ask): Promise<Omit<Catalog, 'models'>> {
  const { config } = await ask('config/read', {}, configSchema);
  const provider = config.model_provider ?? VENDOR;
  const { account, requiresOpenaiAuth } = await ask('account/read', {}, accountSchema);
  const billing = (provider === VENDOR && BILLING_BY_SIGN_IN[account?.type ?? '']) || 'unknown';
  return { provider, billing, chosen: config.model ?? undefined, signedIn: account !== null || !requiresOpenaiAuth };
}

/** Every model that the CLI knows, with all that it knows of each. */
export function describeModels(launch: Launch): Promise<object[]> {
  const cli = startCli(launch, ['debug', 'models']);
  const listing = z.object({ models: z.array(z.looseObject({})) });
  return briefly(cli, () => new Promise((resolve) => cli.on(listing, ({ models }) => resolve(models))));
}

/** Asks the CLI who is signed in and which models it has. No model is called. */
export async function askCatalog(program: string, cwd: string): Promise<Catalog> {
  const [account, all] = await Promise.all([
    withAppServer(program, cwd, askAccount),
    describeModels({ program, cwd, env: process.env }),
  ]);
  const models = z
    .array(modelSchema)
    .parse(all)
    .filter((model) => model.visibility === 'list' && (model.supported_in_api || account.billing === 'flat'))
    .sort((a, b) => Number(b.slug === account.chosen) - Number(a.slug === account.chosen) || a.priority - b.priority);
  return { ...account, models };
}
