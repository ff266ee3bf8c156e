import * as z from 'zod';
import { JOB_MODES } from '../../shared/jobs/job.ts';
import { nestsWithin } from '../../shared/parse.ts';

const MOST_MESSAGES = 10_000;
const MOST_TOOLS = 128;
const MOST_PARTS = 1000;
const MOST_LEVELS = 100;

/** Unlike a plain array it stops at the first fault, as a body has room for millions. */
function upTo<Item>(most: number, schema: z.ZodType<Item>) {
  return z
    .array(z.unknown())
    .max(most)
    .transform((list, context) => {
      const items: Item[] = [];
      for (const [at, item] of list.entries()) {
        const result = schema.safeParse(item);
        if (result.success) items.push(result.data);
        for (const { path, message } of result.error?.issues ?? []) {
          context.addIssue({ code: 'custom', message, path: [at, ...path], continue: false });
        }
        if (!result.success) return z.NEVER;
      }
      return items;
    });
}

const contentOf = <Part>(part: z.ZodType<Part>) =>
  z.preprocess(
    (value) => (typeof value === 'string' ? [{ type: 'text', text: value }] : value),
    upTo(MOST_PARTS, part),
  );

// The vendors refuse a request that holds half an emoji.
const text = z.string().overwrite((value) => value.toWellFormed());
const textPart = z.object({ type: z.literal('text'), text });
const imagePart = z.object({ type: z.literal('image_url'), image_url: z.object({ url: z.string() }) });
const refusalPart = z.object({ type: z.literal('refusal'), refusal: text });

const functionName = z.string().regex(/^[\w-]{1,64}$/, 'Expected up to 64 letters, digits, dashes or underscores');
const jsonSchema = z
  .record(z.string(), z.unknown())
  .refine((schema) => nestsWithin(MOST_LEVELS, schema), `Expected at most ${MOST_LEVELS} levels of nesting`);
const namedFunction = z.object({ type: z.literal('function'), function: z.object({ name: functionName }) });

const toolCall = z.object({
  id: z.string().min(1),
  function: z.object({ name: functionName, arguments: text }),
});

const message = z.discriminatedUnion('role', [
  z.object({ role: z.literal(['system', 'developer']), content: contentOf(textPart) }),
  z.object({ role: z.literal('user'), content: contentOf(z.discriminatedUnion('type', [textPart, imagePart])) }),
  z.object({
    role: z.literal('assistant'),
    content: contentOf(z.discriminatedUnion('type', [textPart, refusalPart])).nullish(),
    tool_calls: upTo(MOST_PARTS, toolCall).nullish(),
  }),
  z.object({ role: z.literal('tool'), tool_call_id: z.string(), content: contentOf(textPart) }),
]);

const tool = z.object({
  type: z.literal('function'),
  function: z.object({ name: functionName, description: text.nullish(), parameters: jsonSchema.nullish() }),
});

const toolChoice = z.union(
  [
    z.enum(['auto', 'required', 'none']),
    namedFunction,
    z.object({
      type: z.literal('allowed_tools'),
      allowed_tools: z.object({ mode: z.enum(['auto', 'required']), tools: upTo(MOST_TOOLS, namedFunction) }),
    }),
  ],
  'Expected "auto", "required", "none", a function or allowed_tools',
);

const responseFormat = z.discriminatedUnion('type', [
  z.object({ type: z.literal(['text', 'json_object']) }),
  z.object({ type: z.literal('json_schema'), json_schema: z.object({ schema: jsonSchema.optional() }) }),
]);

/** The body of POST /v1/chat/completions. Fields that are not listed here are kept, to be named as ignored. */
export const chatBody = z.looseObject({
  model: z.string(),
  messages: upTo(MOST_MESSAGES, message).refine(({ length }) => length > 0, 'Expected at least one message'),
  tools: upTo(MOST_TOOLS, tool).nullish(),
  tool_choice: toolChoice.nullish(),
  parallel_tool_calls: z.boolean().nullish(),
  functions: z.null('This older form is not taken. Send "tools"').optional(),
  response_format: responseFormat.nullish(),
  max_tokens: z.int().positive().nullish(),
  max_completion_tokens: z.int().positive().nullish(),
  stop: z
    .preprocess((value) => (typeof value === 'string' ? [value] : value), upTo(16, text.max(1000)).nullish())
    .optional(),
  reasoning_effort: z.string().nullish(),
  n: z.literal(1, 'A request gives one choice').nullish(),
  stream: z.boolean().nullish(),
  stream_options: z.object({ include_usage: z.boolean().nullish() }).nullish(),
  bridge: z
    .strictObject({ execution: z.enum(JOB_MODES).default('inference'), background: z.boolean().default(false) })
    .prefault({}),
});

export type ChatBody = z.infer<typeof chatBody>;
