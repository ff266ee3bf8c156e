import type { Overview, Scope } from '../../shared/api.ts';
import type { Problem } from '../../shared/refusal.ts';
import type { SessionView } from '../../shared/sessions/view.ts';
import { BRIDGEDECK, type Machine } from './machine.ts';
import type { Running, StartOptions } from './process.ts';
import { until } from './until.ts';

/** The line that says a relay is ready. The lookahead keeps half a link from matching. */
export const SIGNED_IN_LINK = /http:\/\/localhost:(\d+)\/app\/#code=[\w-]+(?=[^\w-])/;

export interface Answer<T> {
  status: number;
  headers: Headers;
  /** Parsed if it is JSON. */
  body: T;
}

export interface RequestOptions {
  /** By default, one with every scope. Null sends none. */
  token?: string | null;
  headers?: Record<string, string>;
}

export type ToolAnswer<T> = T & { ok: boolean; next_step?: string; error?: Problem };

/** Calls a relay as its clients do. */
export class RelayClient {
  readonly port: number;
  readonly url: string;
  readonly #machine: Machine;
  #token: Promise<string> | undefined;

  constructor(machine: Machine, port: number) {
    this.#machine = machine;
    this.port = port;
    this.url = `http://127.0.0.1:${port}`;
  }

  async createToken(scopes: Scope[], name = `test-${crypto.randomUUID().slice(0, 8)}`): Promise<string> {
    const { token } = await this.#machine.json<{ token: string }>('token', 'create', name, '--scope', scopes.join(','));
    return token;
  }

  /** The token that requests carry by default, made on first use. */
  token(): Promise<string> {
    this.#token ??= this.createToken(['read', 'submit', 'control', 'workflows', 'report', 'admin']);
    return this.#token;
  }

  /** A string body is sent as it is, and any other as JSON. */
  async request<T = unknown>(
    method: string,
    path: string,
    body?: unknown,
    options: RequestOptions = {},
  ): Promise<Answer<T>> {
    const { token = await this.token() } = options;
    const response = await fetch(this.url + path, {
      method,
      redirect: 'manual',
      body: typeof body === 'string' ? body : JSON.stringify(body),
      headers: {
        ...(body !== undefined && { 'Content-Type': 'application/json' }),
        ...(token && { Authorization: `Bearer ${token}` }),
        ...options.headers,
      },
    });
    const { status, headers } = response;
    const text = await response.text();
    return { status, headers, body: headers.get('Content-Type')?.includes('json') ? JSON.parse(text) : text };
  }

  get<T = unknown>(path: string, options?: RequestOptions): Promise<Answer<T>> {
    return this.request('GET', path, undefined, options);
  }

  post<T = unknown>(path: string, body: unknown = {}, options?: RequestOptions): Promise<Answer<T>> {
    return this.request('POST', path, body, options);
  }

  /** The tool's envelope, whether it succeeded or refused. */
  async tool<T = Record<string, unknown>>(
    name: string,
    input: unknown = {},
    options?: RequestOptions,
  ): Promise<ToolAnswer<T>> {
    return (await this.post<ToolAnswer<T>>(`/relay/api/tools/${name}`, input, options)).body;
  }

  /** Reports as a claim unless given a token, and throws unless the report is accepted. */
  async ingest<T = unknown>(report: unknown, token: string | null = null): Promise<T> {
    return accepted(await this.post<T>('/relay/api/ingest', report, { token }));
  }

  async overview(): Promise<Overview> {
    return accepted(await this.get<Overview>('/relay/api/overview'));
  }

  async sessions(): Promise<SessionView[]> {
    return (await this.overview()).sessions;
  }

  /** Waits for a session that has all of these values. */
  session(wanted: Partial<SessionView>): Promise<SessionView> {
    const matches = (session: SessionView) =>
      Object.entries(wanted).every(([field, value]) => Reflect.get(session, field) === value);
    return until(async () => (await this.sessions()).find(matches), {
      what: `a session with ${JSON.stringify(wanted)}`,
      show: () => this.sessions(),
    });
  }
}

function accepted<T>({ status, body }: Answer<T>): T {
  if (status >= 300) throw new Error(`The relay answered ${status}: ${JSON.stringify(body)}`);
  return body;
}

export interface Relay extends RelayClient, Running {
  /** The signed-in link that it printed. It works once. */
  link: string;
}

/** Starts a relay, on a free port unless `flags` name one. `stop('SIGKILL')` is a crash. */
export async function startRelay(machine: Machine, flags: string[] = [], options?: StartOptions): Promise<Relay> {
  const freePort = flags.includes('--port') ? [] : ['--port', '0'];
  const running = await machine.start([...BRIDGEDECK, ...freePort, ...flags], options);
  const [link, port] = await running.printed(SIGNED_IN_LINK);
  return Object.assign(new RelayClient(machine, Number(port)), running, { link });
}
