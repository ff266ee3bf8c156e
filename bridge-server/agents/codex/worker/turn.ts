import * as z from 'zod';
import type { Image, Usage } from '../../../../shared/jobs/completion.ts';
import { iso } from '../../../../shared/time.ts';
import { type Ending, SignedOut, type Voice } from '../../headless/driver.ts';
import type { AppServer, Ask } from '../app-server.ts';
import { askAccount } from '../catalog.ts';
import { classifyFailure, errorSchema } from '../failure.ts';
import { type Limits, limitsSchema } from '../limits.ts';

export const threadSchema = z.object({ thread: z.object({ id: z.string(), path: z.string().nullish() }) });

export const notice = <Shape extends z.ZodRawShape>(method: string, params: Shape) =>
  z.object({ method: z.literal(method), params: z.object(params) });

export const usageSchema = z
  .object({
    inputTokens: z.number(),
    cachedInputTokens: z.number().default(0),
    cacheWriteInputTokens: z.number().default(0),
    outputTokens: z.number(),
  })
  .transform(
    ({ inputTokens, cachedInputTokens, cacheWriteInputTokens, outputTokens }): Usage => ({
      input_tokens: Math.max(inputTokens - cachedInputTokens - cacheWriteInputTokens, 0),
      cache_read_tokens: cachedInputTokens,
      cache_write_tokens: cacheWriteInputTokens,
      output_tokens: outputTokens,
    }),
  );

/** The app-server spells in camel case what a rollout, and so our schemas, spell in snake case. */
function respelled(value: unknown): unknown {
  const snake = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  if (typeof value === 'string') return snake(value);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [snake(key), respelled(inner)]));
}

export const dataUrl = ({ media_type, data }: Image) => `data:${media_type};base64,${data}`;

const configSchema = z.object({ config: z.object({ model: z.string().nullish() }) });
const modelsSchema = z.object({ data: z.array(z.object({ model: z.string(), isDefault: z.boolean() })) });

export async function defaultModel(ask: Ask): Promise<string | null> {
  const { config } = await ask('config/read', {}, configSchema);
  if (config.model) return config.model;
  return (await ask('model/list', {}, modelsSchema)).data.find(({ isDefault }) => isDefault)?.model ?? null;
}

/** Without this, Codex would call the API with no credential, and retry for a while. */
export async function requireSignIn(ask: Ask): Promise<void> {
  if (!(await askAccount(ask)).signedIn) throw new SignedOut();
}

function sum(a: Usage, b: Usage): Usage {
  return {
    input_tokens: a.input_tokens + b.input_tokens,
    cache_read_tokens: a.cache_read_tokens + b.cache_read_tokens,
    cache_write_tokens: a.cache_write_tokens + b.cache_write_tokens,
    output_tokens: a.output_tokens + b.output_tokens,
  };
}

/** Starts a turn, passes on its text, and settles when it ends. */
export async function takeTurn({ cli, ask }: AppServer, id: string, params: object, voice: Voice): Promise<Ending> {
  const { promise, resolve } = Promise.withResolvers<Ending>();
  const threadId = z.literal(id);
  const begun = new Set<string>();
  const spent = new Map<number, Usage>();
  let turnId: string | undefined;
  let limits: Limits | undefined;

  function say(itemId: string, text: string): void {
    if (!begun.has(itemId)) voice.newMessage();
    begun.add(itemId);
    voice.say(text);
  }
  cli.on(notice('item/agentMessage/delta', { threadId, itemId: z.string(), delta: z.string() }), ({ params }) =>
    say(params.itemId, params.delta),
  );
  const message = z.object({ type: z.literal('agentMessage'), id: z.string(), text: z.string() });
  cli.on(notice('item/completed', { threadId, item: message }), ({ params: { item } }) => {
    if (!begun.has(item.id)) say(item.id, item.text);
  });

  cli.on(notice('turn/started', { threadId, turn: z.object({ id: z.string() }) }), ({ params }) => {
    turnId = params.turn.id;
  });
  // The total covers earlier turns too, and the last figure is repeated when nothing was spent.
  const tokenUsage = z.object({ last: usageSchema, total: z.object({ totalTokens: z.number() }) });
  cli.on(notice('thread/tokenUsage/updated', { threadId, turnId: z.string(), tokenUsage }), ({ params }) => {
    if (params.turnId === turnId) spent.set(params.tokenUsage.total.totalTokens, params.tokenUsage.last);
  });
  cli.on(notice('account/rateLimits/updated', { rateLimits: z.preprocess(respelled, limitsSchema) }), ({ params }) => {
    limits = params.rateLimits;
  });

  const error = z.object({ message: z.string(), codexErrorInfo: z.unknown().optional() }).nullish();
  cli.on(
    notice('turn/completed', { threadId, turn: z.object({ status: z.string(), error }) }),
    ({ params: { turn } }) => {
      if (turn.error) {
        const reported = errorSchema.parse({ ...turn.error, codex_error_info: respelled(turn.error.codexErrorInfo) });
        resolve({ failure: classifyFailure(reported, limits, iso(Date.now())) });
      } else if (turn.status === 'completed') resolve({ usage: spent.size ? spent.values().reduce(sum) : null });
      else cli.fail(cli.failed(`left the turn ${turn.status}`));
    },
  );

  await ask('turn/start', { threadId: id, ...params }, z.unknown());
  return promise;
}
