import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { serve } from './loopback.ts';
import type { Machine } from './machine.ts';

export const OPUS = 'claude-opus-5[1m]';
export const SONNET = 'claude-sonnet-5[1m]';
export const FABLE = 'claude-fable-5-1[1m]';
export const SOL = 'gpt-5.6-sol';
export const LUNA = 'gpt-5.6-luna';
export const GROK = 'grok-4.6';

const ROUTES = [
  { model: FABLE, provider: 'anthropic', category: 'extra', context_window: 1_000_000, metered: true },
  { model: OPUS, provider: 'anthropic', category: 'included', context_window: 1_000_000, metered: false },
  { model: SONNET, provider: 'anthropic', category: 'included', context_window: 1_000_000, metered: false },
  { model: LUNA, provider: 'openai', category: 'included', context_window: 272_000, metered: false },
  { model: SOL, provider: 'openai', category: 'included', context_window: 272_000, metered: false },
  { model: GROK, provider: 'grok', category: 'included', context_window: null, metered: false },
];

const providerOf = (model: string) => ROUTES.find((route) => route.model === model)?.provider;

export const answered = (model: string, more: object = {}) => ({
  provider: providerOf(model),
  model,
  status: 200,
  duration_ms: 900,
  outcome: 'completed',
  usage: { input_tokens: 100, output_tokens: 5, cache_creation_input_tokens: 2000, cache_read_input_tokens: 30_000 },
  ...more,
});

export const limited = (model: string, outcome = 'upstream_rate_limited') =>
  answered(model, { status: 429, outcome, usage: undefined });

export const passedThrough = (model: string) => [
  { kind: 'anthropic_rate_limit_passthrough', provider: 'anthropic', model, status: 429 },
  limited(model, 'completed'),
];

export const exhausted = (model: string) => [
  limited(model),
  { kind: 'rate_limit_chain_exhausted', model, last_model: model, models_considered: 1, retry_after: 120 },
];

interface Options {
  /** The older shape has no routes, owner, session file or pin. */
  shape?: 'old' | 'new';
  root?: string;
  ownerPid?: number;
  workdir?: string;
}

export type RouterStandIn = Awaited<ReturnType<typeof startRouter>>;

/** A stand-in for an Airlock router's diagnostics and control endpoints. It routes nothing: tests record its events. */
export async function startRouter(machine: Machine, options: Options = {}) {
  const { shape = 'new', root = OPUS, ownerPid: owner_pid, workdir = machine.project } = options;
  const folder = join(machine.home, '.local/state/airlock/sessions');
  const born = () => ({
    instance: crypto.randomUUID(),
    token: `made-up-${crypto.randomUUID()}`,
    started: new Date().toISOString(),
    pinned: null,
    events: [],
    served: 0,
  });
  const state: Omit<ReturnType<typeof born>, 'pinned' | 'events'> & { pinned: string | null; events: object[] } =
    born();
  const cooling = { models: [] as string[], providers: [] as string[] };
  const requests: { path: string; token: unknown }[] = [];
  const control: { refusal?: [status: number, type: string] } = {};
  const identity = () => ({
    instance_id: state.instance,
    profile: `hybrid-${providerOf(root)}-root`,
    root_model: root,
    root_provider: providerOf(root),
  });

  function record(...events: object[]): void {
    const timestamp = new Date().toISOString().replace(/\.\d+/, '');
    state.served += events.filter((event) => !('kind' in event)).length;
    state.events = [...state.events, ...events.map((event) => ({ timestamp, ...event }))].slice(-256);
  }

  const diagnostics = () => ({
    ...identity(),
    rate_limit_cooldowns: cooling.models,
    rate_limit_provider_cooldowns: cooling.providers,
    events: state.events,
    summary: [{ provider: providerOf(root), model: root, requests: state.served }],
    ...(shape === 'new' && {
      started_at: state.started,
      owner_pid,
      workdir,
      pinned_model: state.pinned,
      routes: ROUTES,
      context: null,
      cooldowns: [
        ...cooling.models.map((model) => ({ scope: 'model', model, provider: providerOf(model) })),
        ...cooling.providers.map((provider) => ({ scope: 'provider', provider })),
      ].map((cooldown) => ({ ...cooldown, remaining_seconds: 240 })),
    }),
  });

  const refuse = (status: number, type: string): [number, object] => [status, { type: 'error', error: { type } }];

  function pin(headers: Record<string, unknown>, body: string): [number, object] {
    if (headers['x-airlock-control-token'] !== state.token) return refuse(403, 'forbidden');
    if (headers['content-type'] !== 'application/json' || !headers['content-length']) {
      return refuse(400, 'invalid_request');
    }
    const { model } = JSON.parse(body);
    if (!providerOf(model)) return refuse(400, 'model_not_enabled');
    if (control.refusal) return refuse(...control.refusal);
    state.pinned = model;
    record({ kind: 'session_model_pinned', model, provider: providerOf(model) });
    return [200, { ok: true, action: 'pin', instance_id: state.instance, changed: true, pinned_model: model }];
  }

  const server = await serve(({ url: path = '', method, headers }, body, response) => {
    requests.push({ path, token: headers['x-airlock-control-token'] });
    const ids = new Set(ROUTES.flatMap(({ model }) => [model.replace('[1m]', ''), model]));
    const pages: Record<string, object> = {
      '/healthz': { ok: true, instance_id: state.instance },
      '/diagnostics': diagnostics(),
      '/v1/models': { data: [...ids].map((id) => ({ id, display_name: id })), has_more: false },
    };
    const isPin = shape === 'new' && method === 'POST' && path === '/control/pin';
    const [status, answer] = isPin ? pin(headers, body) : pages[path] ? [200, pages[path]] : refuse(404, 'not_found');
    response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(answer));
  });
  machine.own(server);

  const file = () => join(folder, `${state.instance}.json`);
  function begin(): void {
    record({ kind: shape === 'new' ? 'session_root_selected' : 'session_model_pinned', model: root });
    if (shape === 'old') return;
    const process_ids = { owner_pid, router_pid: process.pid };
    const about = { schema_version: 2, ...identity(), ...process_ids, url: server.url, workdir };
    mkdirSync(folder, { recursive: true });
    writeFileSync(file(), JSON.stringify({ ...about, control_token: state.token }), { mode: 0o600 });
  }
  begin();

  return {
    url: server.url,
    state,
    cooling,
    control,
    requests,
    record,
    restart(): void {
      rmSync(file(), { force: true });
      Object.assign(state, born());
      begin();
    },
    async stop(): Promise<void> {
      rmSync(file(), { force: true });
      await server[Symbol.asyncDispose]();
    },
  };
}
