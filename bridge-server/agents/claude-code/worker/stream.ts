import * as z from 'zod';
import type { Image, Usage } from '../../../../shared/jobs/completion.ts';
import { iso } from '../../../../shared/time.ts';
import type { Cli } from '../../headless/cli.ts';
import { type Ending, SignedOut, type Voice } from '../../headless/driver.ts';
import { type Control, initialize } from '../control.ts';
import { classifyFailure, type ReportedFailure } from '../failure.ts';
import { contentSchema, textOf } from '../lines.ts';

/** Text streams, and what would prompt the person is asked of us. */
export const TURN_FLAGS = ['--include-partial-messages', '--permission-prompt-tool', 'stdio'];

const count = z.number().nullish();
export const usageSchema = z.object({
  input_tokens: count,
  output_tokens: count,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count,
});

/** A figure that is missing is taken from `earlier`. */
export function usageOf(usage: z.infer<typeof usageSchema>, earlier?: Usage | null): Usage {
  return {
    input_tokens: usage.input_tokens ?? earlier?.input_tokens ?? 0,
    cache_read_tokens: usage.cache_read_input_tokens ?? earlier?.cache_read_tokens ?? 0,
    cache_write_tokens: usage.cache_creation_input_tokens ?? earlier?.cache_write_tokens ?? 0,
    output_tokens: usage.output_tokens ?? earlier?.output_tokens ?? 0,
  };
}

/** One of the API's own events, unless it is a subagent's. */
export const apiEvent = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({
    type: z.literal('stream_event'),
    parent_tool_use_id: z.null().optional(),
    event: z.object({ type: z.literal(type), ...shape }),
  });

export const toolUseSchema = z.object({
  type: z.literal('tool_use'),
  id: z.string(),
  name: z.string(),
  input: z.unknown(),
});

/** The blocks of one role's messages that fit `block`. */
export const blocksFrom = <T>(role: string, block: z.ZodType<T>) =>
  z.object({
    type: z.literal(role),
    message: z.object({
      content: z.array(z.unknown()).transform((all) => all.flatMap((one) => block.safeParse(one).data ?? [])),
    }),
  });

const assistantSchema = z.object({
  type: z.literal('assistant'),
  parent_tool_use_id: z.null().optional(),
  error: z.string().optional().catch(undefined),
  message: z.object({ id: z.string(), content: contentSchema }),
});

const limitSchema = z.object({
  type: z.literal('rate_limit_event'),
  rate_limit_info: z.object({
    status: z.string(),
    resetsAt: z.number().max(1e11).optional(),
    rateLimitType: z.string().optional(),
  }),
});

const resultSchema = z.object({
  type: z.literal('result'),
  subtype: z.string().optional(),
  is_error: z.boolean(),
  result: z.string().optional().catch(undefined),
  errors: z.array(z.string()).catch([]),
  api_error_status: count,
  terminal_reason: z.string().optional().catch(undefined),
  permission_denials: z.array(z.object({ tool_name: z.string().catch('a tool') })).catch([]),
  usage: usageSchema.optional().catch(undefined),
});

export function userBlocks(text: string, images: Image[]): object[] {
  const pictures = images.map((image) => ({ type: 'image', source: { type: 'base64', ...image } }));
  return text ? [...pictures, { type: 'text', text }] : pictures;
}

export async function greet(control: Control, options?: object): Promise<void> {
  if ((await initialize(control, options)).credential === null) throw new SignedOut();
}

/** Passes on the main thread's text. The function that it gives waits for the next result. */
export function followTurns(cli: Cli, voice: Voice): () => Promise<Ending> {
  let next = Promise.withResolvers<Ending>();
  let streamed: string | undefined;
  let error: string | undefined;
  let quota: ReportedFailure['quota'];

  cli.on(
    apiEvent('message_start', { message: z.object({ id: z.string(), model: z.string().optional() }) }),
    ({ event }) => {
      streamed = event.message.id;
      if (event.message.model) voice.isModel?.(event.message.model);
      voice.newMessage();
    },
  );
  cli.on(apiEvent('content_block_delta', { delta: z.object({ text: z.string() }) }), ({ event }) =>
    voice.say(event.delta.text),
  );
  cli.on(assistantSchema, (line) => {
    error = line.error;
    // When a stream breaks, the CLI asks again without streaming.
    if (error || line.message.id === streamed) return;
    voice.newMessage();
    voice.say(textOf(line.message.content));
  });
  cli.on(limitSchema, ({ rate_limit_info: limit }) => {
    quota = limit.status === 'rejected' ? limit : undefined;
  });
  cli.on(resultSchema, ({ is_error, result, errors, api_error_status, usage, ...rest }) => {
    const text = errors.join(' ') || (result ?? '');
    // A turn in which auto mode could not check a tool counts as an error, though it ran to its end.
    const wasOnlyDenied = !error && rest.terminal_reason === 'completed' && rest.permission_denials.length > 0;
    const hadItsOneCall = !error && rest.subtype === 'error_max_budget_usd';
    const status = api_error_status ?? undefined;
    const denied = is_error && wasOnlyDenied ? rest.permission_denials[0]?.tool_name : undefined;
    if (!is_error || wasOnlyDenied || hadItsOneCall) next.resolve({ usage: usage ? usageOf(usage) : null, denied });
    else if (!error && !status) cli.fail(cli.failed(`gave up (${text || 'no reason given'})`));
    else next.resolve({ failure: classifyFailure({ error, text, status, quota, at: iso(Date.now()) }) });
    next = Promise.withResolvers();
  });
  return () => next.promise;
}
