import { signal } from '@preact/signals';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import type { Overview, ResumeResult, SessionDetail, SignInRequest, ToolListing } from '../../../shared/api.ts';
import type { Intent } from '../../../shared/approvals/action.ts';
import type { JournalEvent } from '../../../shared/events.ts';
import type { Grant } from '../../../shared/handoffs/grants.ts';
import type { When } from '../../../shared/handoffs/handoff.ts';
import { type Failure, failure, type Problem, Refusal } from '../../../shared/refusal.ts';

/** Held only here: storage would outlive the tab, and localhost shares cookies across ports. */
export const token = signal<string | null>(null);

/** The demo puts its own answers here. */
export const transport = { request: (path: string, init: RequestInit) => fetch(path, init) };

const UNREACHABLE: Problem = {
  code: 'NOT_CONNECTED',
  message: 'The relay does not answer.',
  hint: 'Check that bridgedeck is still running.',
};
const SIGNED_OUT: Problem = {
  code: 'NOT_CONNECTED',
  message: 'This page is not signed in to the relay.',
  hint: 'Ask the person to sign in on this page, or to run `bridgedeck open`.',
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

async function send(path: string, { body, bearer = token.peek(), signal, ...options }: Options): Promise<Response> {
  const headers = new Headers(options.headers);
  if (bearer) headers.set('Authorization', `Bearer ${bearer}`);
  if (body !== undefined) headers.set('Content-Type', 'application/json');
  const method = body === undefined ? 'GET' : 'POST';
  const response = await transport.request(`/relay/api/${path}`, {
    method,
    headers,
    body: JSON.stringify(body),
    signal,
  });
  if (response.status === 401 && bearer === token.peek()) token.value = null;
  return response;
}

async function accepted(response: Response): Promise<Response> {
  if (response.ok) return response;
  const { error }: Failure = await response.json();
  throw new Refusal(error.code, error.message, error.hint);
}

async function json<T>(path: string, options: Options = {}): Promise<T> {
  return (await accepted(await send(path, options))).json();
}

export interface HandoffTerms {
  target?: string;
  note?: string;
  allow_metered?: boolean;
  when?: When;
}

export interface JournalQuery {
  category: 'tool' | 'decision';
  limit: number;
  session?: string;
  before?: number;
}

interface SignInAnswer {
  status: 'pending' | 'approved' | 'rejected' | 'expired';
  token?: string;
}

function queryString(query: object): URLSearchParams {
  return new URLSearchParams(Object.entries(query).filter(([, value]) => value !== undefined));
}

/** Everything that the console asks of the relay. No other module makes a request. */
export const relay = {
  tools: () => json<{ tools: ToolListing[] }>('tools', { bearer: null }),
  redeemCode: (code: string) => json<{ token: string }>('sign-in', { body: { code }, bearer: null }),
  checkToken: (bearer: string) => json<Overview>('overview', { bearer }),
  requestSignIn: () => json<SignInRequest>('sign-in/requests', { body: {} }),
  awaitSignIn: ({ id, secret }: SignInRequest, signal: AbortSignal) =>
    json<SignInAnswer>(`sign-in/requests/${id}`, { body: { secret }, signal }),
  signOut: () =>
    json('sign-out', { body: {} }).finally(() => {
      token.value = null;
    }),

  overview: () => json<Overview>('overview'),
  session: (key: string) => json<SessionDetail>(`session?${queryString({ key })}`),
  journal: async (query: JournalQuery) =>
    (await json<{ events: JournalEvent[] }>(`journal?${queryString(query)}`)).events,

  dismiss: (key: string) => json('session/dismiss', { body: { key } }),
  propose: (session_key: string, terms: HandoffTerms) => json('handoffs', { body: { session_key, ...terms } }),
  edit: (id: string, revision: number, terms: HandoffTerms) =>
    json(`handoffs/${id}/edit`, { body: { revision, ...terms } }),
  proposeGrant: (grant: Grant) => json('grants', { body: grant }),
  requestApproval: (id: string, revision: number, intent: Intent) =>
    json(`actions/${id}/request`, { body: { revision, intent } }),
  reject: (id: string) => json(`actions/${id}/reject`, { body: {} }),
  execute: (id: string, approval_token: string) => json(`handoffs/${id}/execute`, { body: { approval_token } }),
  resume: (id: string, resume_token: string) => json<ResumeResult>(`handoffs/${id}/resume`, { body: { resume_token } }),

  /** Resolves once the stream is open. Its messages are journal events, as JSON. */
  async events(after: number, signal: AbortSignal): Promise<ReadableStream<{ data: string }>> {
    const { body } = await accepted(await send('events', { headers: { 'Last-Event-ID': String(after) }, signal }));
    if (!body) throw new Error('The event stream has no body.');
    return body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
  },

  /** Never rejects: a browser hides a thrown error's message from the agent. */
  async callTool(name: string, input: unknown, signal?: AbortSignal): Promise<unknown> {
    if (!token.peek()) return failure(SIGNED_OUT);
    try {
      const response = await send(`tools/${name}`, { body: input, signal });
      return response.status === 401 ? failure(SIGNED_OUT) : await response.json();
    } catch {
      return failure(UNREACHABLE);
    }
  },
};
