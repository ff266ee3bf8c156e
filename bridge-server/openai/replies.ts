import type { ServerResponse } from 'node:http';
import { finished } from 'node:stream';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { modelId } from '../../shared/jobs/api.ts';
import type { Answer, FunctionCall, Usage } from '../../shared/jobs/completion.ts';
import type { Job } from '../../shared/jobs/job.ts';
import { SECOND } from '../../shared/time.ts';
import { json } from '../http/app.ts';
import { type ApiError, errorBody, errorResponse } from './errors.ts';

/** A native job can be silent for minutes, and clients give up on a stream that is. */
const HEARTBEAT = 15 * SECOND;

/** One way to deliver a job's answer. */
export interface Reply {
  text?(piece: string): void;
  succeed(answer: Answer): Response;
  fail(error: ApiError): Response;
}

const headOf = (job: Job, object: string) => ({
  id: `chatcmpl-${job.id}`,
  object,
  created: Math.floor(Date.parse(job.created_at) / 1000),
  model: modelId(job.profile),
});

const toolCall = ({ id, ...called }: FunctionCall) => ({ id, type: 'function', function: called });

function usageOf(usage: Usage | null) {
  if (!usage) return undefined;
  const prompt_tokens = usage.input_tokens + usage.cache_read_tokens + usage.cache_write_tokens;
  return {
    prompt_tokens,
    completion_tokens: usage.output_tokens,
    total_tokens: prompt_tokens + usage.output_tokens,
    prompt_tokens_details: { cached_tokens: usage.cache_read_tokens },
  };
}

export function wholeReply(job: Job): Reply {
  return {
    succeed({ text, calls, finish_reason, usage }) {
      const said = calls.length ? { content: text || null, tool_calls: calls.map(toolCall) } : { content: text };
      const message = { role: 'assistant', refusal: null, ...said };
      const choices = [{ index: 0, message, logprobs: null, finish_reason }];
      return json({ ...headOf(job, 'chat.completion'), choices, usage: usageOf(usage) });
    },
    fail: errorResponse,
  };
}

/** The status waits for the first token, so that a limit or a failure before it is a true HTTP error. */
export function streamedReply(job: Job, response: ServerResponse, withUsage: boolean): Reply {
  const head = { ...headOf(job, 'chat.completion.chunk'), ...(withUsage && { usage: null }) };
  const frame = (data: object) => `data: ${JSON.stringify(data)}\n\n`;
  const chunk = (delta: object, finish_reason: string | null = null) =>
    frame({ ...head, choices: [{ index: 0, delta, logprobs: null, finish_reason }] });
  let sent = '';

  function send(frames: string): void {
    if (response.headersSent) return void response.write(frames);
    response.writeHead(200, { 'Content-Type': 'text/event-stream; charset=utf-8', 'Cache-Control': 'no-store' });
    response.write(chunk({ role: 'assistant', content: '' }) + frames);
    const heartbeat = setInterval(() => response.writableEnded || response.write(': alive\n\n'), HEARTBEAT);
    finished(response, () => clearInterval(heartbeat));
  }

  function text(content: string): void {
    if (!content) return;
    sent += content;
    send(chunk({ content }));
  }

  return {
    text,
    succeed({ text: whole, calls, finish_reason, usage }) {
      // A host's answer and a replayed one have not come in pieces.
      if (whole.startsWith(sent)) text(whole.slice(sent.length));
      for (const [index, call] of calls.entries()) send(chunk({ tool_calls: [{ index, ...toolCall(call) }] }));
      send(chunk({}, finish_reason));
      if (withUsage) send(frame({ ...head, choices: [], usage: usageOf(usage) ?? null }));
      response.end('data: [DONE]\n\n');
      return RESPONSE_ALREADY_SENT;
    },
    fail(error) {
      if (!response.headersSent) return errorResponse(error);
      response.end(frame(errorBody(error)));
      return RESPONSE_ALREADY_SENT;
    },
  };
}
