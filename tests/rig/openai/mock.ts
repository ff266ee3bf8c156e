import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { messageOf } from '../../../shared/text.ts';
import { type Loopback, newId, sendEvent, sendJson, serve } from '../loopback.ts';
import { scripted } from '../script.ts';
import {
  type ApiError,
  contextOverflow,
  invalidRequest,
  type OutputItem,
  overloaded,
  type Reply,
  say,
} from './replies.ts';
import { checkRequest, countTokens, ID_PREFIXES, type Item, partsOf, type ResponsesRequest } from './rules.ts';

export interface ModelRequest extends Pick<ResponsesRequest, 'model' | 'input' | 'tools'> {
  /** Present when the answer must be JSON. */
  format: unknown;
  headers: IncomingHttpHeaders;
  /** The conversation's text, tool inputs and tool outputs, for a test to search. */
  text: string;
}

export type Responder = (request: ModelRequest) => Reply | Promise<Reply>;

export interface OpenAiMock extends Loopback {
  /** A test may replace it at any time. */
  respond: Responder;
  /** The context window of every model, in tokens. */
  window: number;
  /** Every valid request, including the terminal interface's side requests for a title. */
  requests: ModelRequest[];
  /** Why each refused request was refused. A test should end with none. */
  violations: string[];
}

/** The side request for a title asks for its answer as JSON. */
export function isTurn(request: ModelRequest): boolean {
  return !request.format;
}

/** Gives each turn of the conversation the next reply, and repeats the last. */
export function inOrder(first: Reply, ...rest: Reply[]): Responder {
  return scripted<ModelRequest, Reply>(isTurn, say('{"title":"A title"}'), first, rest);
}

/** One model is overloaded, and every other answers "Carried on." */
export function overloading(model: string): Responder {
  return (request) => (request.model === model ? overloaded() : say('Carried on.'));
}

/** The Responses API on loopback. It refuses what the real one is documented to refuse. */
export async function startOpenAiMock(respond: Responder = inOrder(say('Done.'))): Promise<OpenAiMock> {
  const server = await serve(async ({ method, url = '', headers }, body, response) => {
    if (url.endsWith('/accounts/check')) sendJson(response, 200, accountCheck(headers));
    else if (!url.endsWith('/responses')) sendJson(response, 404, { error: { message: 'Not found' } });
    else if (method === 'POST') await answer(headers, body, response);
    // Codex tries a WebSocket first, and takes this as the word to use HTTP.
    else sendJson(response, 426, {});
  });
  const mock: OpenAiMock = { ...server, respond, window: 1_000_000, requests: [], violations: [] };

  async function answer(headers: IncomingHttpHeaders, body: string, response: ServerResponse): Promise<void> {
    const refuse = (reply: ApiError) => {
      mock.violations.push(reply.error.message);
      return send(response, reply, 0);
    };
    let checked: ResponsesRequest;
    try {
      checked = checkRequest(body);
    } catch (error) {
      return refuse(invalidRequest(messageOf(error)));
    }
    const tokens = countTokens(checked);
    if (tokens > mock.window) return refuse(contextOverflow());

    const request = { ...checked, headers, format: checked.text?.format, text: checked.input.map(textOf).join('\n') };
    mock.requests.push(request);
    await send(response, await mock.respond(request), tokens);
  }

  return mock;
}

/** The terminal interface does not start on a ChatGPT plan until it is told where the account is served. */
function accountCheck({ host, 'chatgpt-account-id': id }: IncomingHttpHeaders): object {
  return { accounts: [{ id, workspace_backend_origin: `https://${host}`, account_routing_override: 'NO_CONSTRAINT' }] };
}

function textOf(item: Item): string {
  const parts = partsOf(item.content ?? item.output).map(({ text }) => text);
  return [...parts, item.arguments, item.input].filter((text) => typeof text === 'string').join('\n');
}

/** Ids are given on sending, so that a reply can be sent twice. */
function withIds(item: OutputItem): OutputItem {
  return {
    id: newId(ID_PREFIXES[item.type] ?? ''),
    ...(item.type !== 'message' && { call_id: newId('call') }),
    ...item,
  };
}

function beginMessage(response: ServerResponse, item: OutputItem): void {
  sendEvent(response, 'response.output_item.added', { item: { ...item, content: [] } });
  for (const { text } of Array.isArray(item.content) ? item.content : []) {
    sendEvent(response, 'response.output_text.delta', { item_id: item.id, delta: text });
  }
}

async function send(response: ServerResponse, reply: Reply, input_tokens: number): Promise<void> {
  response.setHeaders(new Headers({ 'x-request-id': newId('req'), ...reply.headers }));
  // The API finds an overflow only after the stream has begun.
  if ('error' in reply && reply.error.code !== 'context_length_exceeded') {
    sendJson(response, reply.status, { error: reply.error });
    return;
  }
  const id = newId('resp');
  response.writeHead(200, { 'Content-Type': 'text/event-stream' });
  sendEvent(response, 'response.created', { response: { id } });
  if ('error' in reply) sendEvent(response, 'response.failed', { response: { id, error: reply.error } });
  else {
    for (const item of reply.output.map(withIds)) {
      if (reply.held) beginMessage(response, item);
      await reply.held;
      sendEvent(response, 'response.output_item.done', { item });
    }
    const output_tokens = Math.ceil(JSON.stringify(reply.output).length / 4);
    const usage = { input_tokens, output_tokens, total_tokens: input_tokens + output_tokens };
    sendEvent(response, 'response.completed', { response: { id, usage } });
  }
  response.end();
}
