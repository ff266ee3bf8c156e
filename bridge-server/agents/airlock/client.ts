import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { json } from 'node:stream/consumers';
import * as z from 'zod';
import { SECOND } from '../../../shared/time.ts';

const text = z.string().optional().catch(undefined);
const count = z.number().nonnegative().optional().catch(undefined);
const time = z.string().transform(Date.parse).pipe(z.number());

/** A request has no `kind`. Every field is optional, so that an event of a newer router is still listed. */
const eventSchema = z.object({
  timestamp: time.optional().catch(undefined),
  kind: text,
  provider: text,
  model: text,
  status: count,
  outcome: text,
  duration_ms: count,
  failover_from: text,
  from_model: text,
  to_model: text,
  target_model: text,
  last_model: text,
  reason: text,
  retry_after: z.number().positive().max(1e7).optional().catch(undefined),
  prompt_tokens: count,
  limit_tokens: count,
  request_bytes: count,
  response_bytes: count,
  usage: z
    .object({
      input_tokens: count,
      output_tokens: count,
      cache_creation_input_tokens: count,
      cache_read_input_tokens: count,
    })
    .optional()
    .catch(undefined),
});

export const diagnosticsSchema = z.object({
  instance_id: z.string(),
  profile: z.string(),
  root_model: z.string(),
  root_provider: z.string(),
  rate_limit_cooldowns: z.array(z.string()).default([]),
  rate_limit_provider_cooldowns: z.array(z.string()).default([]),
  events: z.array(eventSchema.catch({})),
  summary: z.array(z.object({ requests: count })).catch([]),
  // Only the newer shape has the rest.
  started_at: time.nullish(),
  owner_pid: z.int().positive().nullish(),
  workdir: z.string().nullish(),
  pinned_model: z.string().nullish(),
  context: z.object({ input_tokens: count }).nullish(),
  routes: z
    .array(
      z.object({
        model: z.string(),
        provider: z.string(),
        category: text,
        context_window: count,
        metered: z.boolean().nullish(),
      }),
    )
    .optional(),
  cooldowns: z
    .array(z.object({ scope: z.string(), model: text, provider: text, remaining_seconds: z.number().max(1e7) }))
    .optional(),
});

const modelsSchema = z.object({ data: z.array(z.object({ id: z.string() })) });

export type RouterEvent = z.infer<typeof eventSchema>;
export type Diagnostics = z.infer<typeof diagnosticsSchema>;

/** Unlike `fetch`, this follows no redirect and uses no proxy, so nothing sent can leave loopback. */
export async function callRouter(url: string, path: string, post?: { body: object; headers: Record<string, string> }) {
  const sent = request(new URL(path, url), {
    agent: false,
    signal: AbortSignal.timeout(3 * SECOND),
    ...(post && { method: 'POST', headers: { 'Content-Type': 'application/json', ...post.headers } }),
  });
  sent.on('error', () => {}).end(post && JSON.stringify(post.body));
  const [response]: IncomingMessage[] = await once(sent, 'response');
  return { status: response?.statusCode, body: response && (await json(response).catch(() => undefined)) };
}

async function get<T>(url: string, path: string, schema: z.ZodType<T>): Promise<T> {
  const { status, body } = await callRouter(url, path);
  const { data } = schema.safeParse(body);
  if (status !== 200 || !data) throw new Error(`its ${path} is not that of a known Airlock router (HTTP ${status})`);
  return data;
}

export function readDiagnostics(url: string): Promise<Diagnostics> {
  return get(url, '/diagnostics', diagnosticsSchema);
}

export async function readModels(url: string): Promise<string[]> {
  return (await get(url, '/v1/models', modelsSchema)).data.map(({ id }) => id);
}
