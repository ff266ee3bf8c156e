import { createInterface } from 'node:readline';
import spawn from 'cross-spawn';
import * as z from 'zod';
import type { Billing } from '../../../shared/sessions/session.ts';
import { SECOND } from '../../../shared/time.ts';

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

const response = z.object({
  type: z.literal('control_response'),
  response: z.object({ response: z.unknown().optional() }),
});
const initialized = z.object({
  models: z.array(z.object({ value: z.string(), resolvedModel: z.string(), description: z.string().default('') })),
  account: z.record(z.string(), z.unknown()).default({}),
});
const contextUsage = z.object({ maxTokens: z.number() });

// No model is called, no hook or MCP server starts, and no transcript is kept.
const PROBE_ARGS = [
  ['-p', '--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'],
  ['--no-session-persistence', '--strict-mcp-config', '--settings', '{"disableAllHooks":true}'],
].flat();

function billingOf({ apiKeySource, apiProvider, tokenSource, subscriptionType }: Record<string, unknown>): Billing {
  if (apiKeySource || (apiProvider && apiProvider !== 'firstParty')) return 'metered';
  return subscriptionType || tokenSource === 'CLAUDE_CODE_OAUTH_TOKEN' || tokenSource === 'claude.ai'
    ? 'flat'
    : 'unknown';
}

function credentialOf({ apiKeySource, apiProvider, tokenSource, subscriptionType }: Record<string, unknown>) {
  if (apiProvider && apiProvider !== 'firstParty') return 'cloud';
  if (apiKeySource || tokenSource === 'ANTHROPIC_AUTH_TOKEN') return 'key';
  return subscriptionType || (tokenSource && tokenSource !== 'none') ? 'login' : null;
}

function rank({ id }: { id: string }): number {
  const place = PREFERENCE.findIndex((family) => id.includes(family));
  return place === -1 ? PREFERENCE.length : place;
}

/** Asks the CLI for its models and their windows. */
export async function askCatalog(program: string, cwd: string): Promise<Catalog> {
  const child = spawn(program, PROBE_ARGS, { cwd, stdio: ['pipe', 'pipe', 'ignore'], timeout: 10 * SECOND });
  const { stdin, stdout } = child;
  if (!stdin || !stdout) throw new Error('it has no pipes');
  const reader = createInterface({ input: stdout });
  const lines = reader[Symbol.asyncIterator]();
  child.on('error', () => reader.close()).on('exit', () => reader.close());
  stdin.on('error', () => {});

  async function ask(request: object): Promise<unknown> {
    stdin?.write(`${JSON.stringify({ type: 'control_request', request_id: crypto.randomUUID(), request })}\n`);
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const answer = line.value.startsWith('{') ? response.safeParse(JSON.parse(line.value)).data : undefined;
      if (answer) return answer.response.response;
    }
    throw new Error('it exited without an answer');
  }

  async function windowOf(alias: string): Promise<number | null> {
    // With a full id, set_model would spend a token on checking it.
    if (!/^[a-z]+(?:\[\w+\])?$/.test(alias)) return null;
    if (!(await ask({ subtype: 'set_model', model: alias }))) return null;
    return (
      contextUsage.safeParse(await ask({ subtype: 'get_context_usage', detail: 'summary' })).data?.maxTokens ?? null
    );
  }

  try {
    const { models: choices, account } = initialized.parse(await ask({ subtype: 'initialize' }));
    const billing = billingOf(account);
    const models: Catalog['models'] = [];
    for (const [id, named] of Map.groupBy(choices, (choice) => choice.resolvedModel)) {
      const aliases = named.map(({ value }) => value);
      // On a subscription, the CLI shows a price only for what the plan does not cover.
      const costs_extra =
        billing === 'flat' && named.some(({ description }) => /\$\d|credits|extra usage/i.test(description));
      models.push({ id, aliases, costs_extra, context_window: await windowOf(aliases.at(-1) ?? id) });
    }
    return { billing, credential: credentialOf(account), models: models.sort((a, b) => rank(a) - rank(b)) };
  } finally {
    stdin.end();
  }
}
