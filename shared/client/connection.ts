import { EventSourceParserStream } from 'eventsource-parser/stream';
import type { Overview, SessionDetail } from '../api.ts';
import type { EventCategory, JournalEvent } from '../events.ts';
import type { When } from '../handoffs/handoff.ts';
import { type Failure, type Problem, Refusal } from '../refusal.ts';
import { SECOND } from '../time.ts';

/** The first overview may wait for the CLIs to list their models. */
const OVERVIEW_PATIENCE = 30 * SECOND;

export const UNREACHABLE: Problem = {
  code: 'NOT_CONNECTED',
  message: 'The relay does not answer.',
  hint: 'Check that bridgedeck is still running.',
};

export function problemOf(error: unknown): Problem {
  return error instanceof Refusal ? error : UNREACHABLE;
}

interface Options {
  /** Makes it a POST. */
  body?: unknown;
  bearer?: string | null;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

export interface HandoffTerms {
  target?: string;
  note?: string;
  allow_metered?: boolean;
  when?: When;
}

export interface JournalQuery {
  category: EventCategory;
  limit: number;
  session?: string;
  kinds?: string[];
  before?: number;
}

interface Endpoint {
  /** Empty for the page's own. */
  origin: string;
  token(): string | null;
  /** Called when the relay does not know that token. */
  onRefused(): void;
  request?(url: string, init: RequestInit): Promise<Response>;
}

async function accepted(response: Response): Promise<Response> {
  if (response.ok) return response;
  const { error }: Failure = await response.json();
  throw new Refusal(error.code, error.message, error.hint);
}

export function queryString(query: object): URLSearchParams {
  return new URLSearchParams(Object.entries(query).filter(([, value]) => value !== undefined));
}

export type Connection = ReturnType<typeof createConnection>;

/** How the console and the extension reach a relay, and what both ask of it. */
export function createConnection({ origin, token, onRefused, request = fetch }: Endpoint) {
  /** A path that does not start with a slash is under /relay/api/. */
  async function send(path: string, { body, bearer = token(), signal, ...options }: Options = {}): Promise<Response> {
    const headers = new Headers(options.headers);
    if (bearer) headers.set('Authorization', `Bearer ${bearer}`);
    if (body !== undefined) headers.set('Content-Type', 'application/json');
    const method = body === undefined ? 'GET' : 'POST';
    const response = await request(origin + (path.startsWith('/') ? path : `/relay/api/${path}`), {
      method,
      headers,
      body: JSON.stringify(body),
      signal,
    });
    if (response.status === 401 && bearer === token()) onRefused();
    return response;
  }

  async function json<T>(path: string, options?: Options): Promise<T> {
    return (await accepted(await send(path, options))).json();
  }

  return {
    send,
    json,
    file: async (path: string) => (await accepted(await send(path))).blob(),
    overview: () => json<Overview>('overview', { signal: AbortSignal.timeout(OVERVIEW_PATIENCE) }),
    session: (key: string) => json<SessionDetail>(`session?${queryString({ key })}`),
    journal: async (query: JournalQuery) =>
      (await json<{ events: JournalEvent[] }>(`journal?${queryString(query)}`)).events,
    edit: (id: string, revision: number, terms: HandoffTerms) =>
      json(`handoffs/${id}/edit`, { body: { revision, ...terms } }),
    reject: (id: string) => json(`actions/${id}/reject`, { body: {} }),

    /** Resolves once the stream is open. Its messages are journal events, as JSON. */
    async events(after: number, signal: AbortSignal): Promise<ReadableStream<{ data: string }>> {
      const { body } = await accepted(await send('events', { headers: { 'Last-Event-ID': String(after) }, signal }));
      if (!body) throw new Error('The event stream has no body.');
      return body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
    },
  };
}
