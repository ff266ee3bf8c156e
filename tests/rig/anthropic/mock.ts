import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { messageOf } from '../../../shared/text.ts';
import { type Loopback, newId, sendEvent, sendJson, serve } from '../loopback.ts';
import { scripted } from '../script.ts';
import { type ApiError, invalidRequest, promptTooLong, type Reply, type ReplyBlock, say } from './replies.ts';
import { type Block, blocksOf, checkRequest, countTokens, type MessagesRequest } from './rules.ts';

export interface ModelRequest extends MessagesRequest {
  headers: IncomingHttpHeaders;
  /** The conversation's text, tool inputs and tool results, for a test to search. */
  text: string;
}

export type Responder = (request: ModelRequest) => Reply | Promise<Reply>;

export interface AnthropicMock extends Loopback {
  /** A test may replace it at any time. */
  respond: Responder;
  /** The context window of every model, in tokens. */
  window: number;
  /** Every valid request, including an agent's side requests for titles and quota. */
  requests: ModelRequest[];
  /** Why each refused request was refused. A test should end with none. */
  violations: string[];
}

/** Side requests carry no tools. */
export function isTurn(request: ModelRequest): boolean {
  return request.tools.length > 0;
}

/** Gives each turn of the conversation the next reply, and repeats the last. */
export function inOrder(first: Reply, ...rest: Reply[]): Responder {
  return scripted<ModelRequest, Reply>(isTurn, say('OK'), first, rest);
}

/** The Messages API on loopback. It refuses what the real one is documented to refuse. */
export async function startAnthropicMock(respond: Responder = () => say('Done.')): Promise<AnthropicMock> {
  const server = await serve(async ({ method, url = '', headers }, body, response) => {
    const route = `${method} ${url.split('?')[0]}`;
    if (route === 'POST /v1/messages') await answer(headers, body, response);
    else if (route === 'POST /v1/messages/count_tokens')
      sendJson(response, 200, { input_tokens: countTokens(JSON.parse(body)) });
    else sendJson(response, 404, { type: 'error', error: { type: 'not_found_error', message: 'Not found' } });
  });
  const mock: AnthropicMock = { ...server, respond, window: 1_000_000, requests: [], violations: [] };

  async function answer(headers: IncomingHttpHeaders, body: string, response: ServerResponse): Promise<void> {
    const refuse = ({ error }: ApiError) => {
      mock.violations.push(error.message);
      sendJson(response, 400, { type: 'error', error });
    };
    let checked: MessagesRequest;
    try {
      checked = checkRequest(body);
    } catch (error) {
      return refuse(invalidRequest(messageOf(error)));
    }
    const tokens = countTokens(checked);
    if (tokens > mock.window) return refuse(promptTooLong(tokens, mock.window));

    const request = { ...checked, headers, text: checked.messages.map(({ content }) => textOf(content)).join('\n') };
    mock.requests.push(request);
    const reply = await mock.respond(request);
    response.setHeaders(new Headers({ 'request-id': newId('req'), ...reply.headers }));
    if ('error' in reply) return sendJson(response, reply.status, { type: 'error', error: reply.error });
    const message = messageFrom(request.model, reply.content, tokens);
    if (request.stream) await stream(response, message, reply.held);
    else sendJson(response, 200, message);
  }

  return mock;
}

function textOf(content: string | Block[] | undefined): string {
  return blocksOf(content)
    .map((block) => block.text ?? (block.input ? JSON.stringify(block.input) : textOf(block.content)))
    .join('\n');
}

function messageFrom(model: string, content: ReplyBlock[], input_tokens: number) {
  const output_tokens = Math.ceil(JSON.stringify(content).length / 4);
  return {
    id: newId('msg'),
    type: 'message',
    role: 'assistant',
    model,
    content,
    stop_reason: content.some(({ type }) => type === 'tool_use') ? 'tool_use' : 'end_turn',
    stop_sequence: null,
    usage: { input_tokens, output_tokens, cache_creation_input_tokens: 0, cache_read_input_tokens: 0 },
  };
}

async function stream(
  response: ServerResponse,
  message: ReturnType<typeof messageFrom>,
  held?: Promise<void>,
): Promise<void> {
  const { content, stop_reason, usage } = message;
  const send = (type: string, data = {}) => sendEvent(response, type, data);
  response.writeHead(200, { 'Content-Type': 'text/event-stream' });
  send('message_start', {
    message: { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
  });
  for (const [index, block] of content.entries()) {
    const [empty, delta] =
      block.type === 'text'
        ? [{ text: '' }, { type: 'text_delta', text: block.text }]
        : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
    send('content_block_start', { index, content_block: { ...block, ...empty } });
    send('content_block_delta', { index, delta });
    await held;
    send('content_block_stop', { index });
  }
  send('message_delta', { delta: { stop_reason, stop_sequence: null }, usage });
  send('message_stop');
  response.end();
}
