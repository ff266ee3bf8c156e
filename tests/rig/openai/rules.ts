import * as z from 'zod';
import { parseWellFormed } from '../loopback.ts';

const identifier = (longest: number) =>
  z
    .string()
    .regex(/^[a-zA-Z0-9_-]+$/)
    .max(longest);

const Part = z.looseObject({ type: z.string(), text: z.string().optional() });
const Content = z.union([z.string(), z.array(Part)]);

const Item = z.looseObject({
  type: z.string().default('message'),
  id: identifier(64).nullish(),
  role: z.enum(['user', 'assistant', 'developer', 'system']).optional(),
  content: Content.nullish(),
  call_id: identifier(64).nullish(),
  name: identifier(128).optional(),
  arguments: z.unknown().optional(),
  input: z.string().optional(),
  output: Content.optional(),
  encrypted_content: z.string().nullish(),
});
export type Item = z.infer<typeof Item>;

export const ResponsesRequest = z.looseObject({
  model: z.string().min(1),
  stream: z.boolean().optional(),
  instructions: z.string().optional(),
  tools: z.array(z.looseObject({ name: identifier(128).optional() })).default([]),
  text: z.looseObject({ format: z.unknown().optional() }).nullish(),
  input: z.array(Item).min(1),
});
export type ResponsesRequest = z.infer<typeof ResponsesRequest>;

export const ID_PREFIXES: Record<string, string> = {
  message: 'msg',
  function_call: 'fc',
  custom_tool_call: 'ctc',
  reasoning: 'rs',
};

export function partsOf(content: Item['content']): z.infer<typeof Part>[] {
  return typeof content === 'string' ? [{ type: 'input_text', text: content }] : (content ?? []);
}

/** Four characters count as a token, as in the Anthropic mock. */
export function countTokens({ instructions, tools, input }: ResponsesRequest): number {
  return Math.ceil(JSON.stringify([instructions, tools, input]).length / 4);
}

/** Parses a request as the API would, and throws what it would answer with a 400. */
export function checkRequest(body: string): ResponsesRequest {
  const parsed = ResponsesRequest.safeParse(parseWellFormed(body));
  if (!parsed.success) throw new Error(z.prettifyError(parsed.error));
  const ids = new Set<string>();
  for (const [index, item] of parsed.data.input.entries()) {
    const fault = idFault(item, ids) ?? faultOf(item);
    if (fault) throw new Error(`input[${index}]: ${fault}`);
  }
  checkToolPairs(parsed.data.input);
  return parsed.data;
}

function idFault({ id, type }: Item, seen: Set<string>): string | undefined {
  if (!id) return undefined;
  if (seen.has(id)) return `Duplicate item found with id ${id}`;
  seen.add(id);
  const prefix = ID_PREFIXES[type] ?? '';
  return id.startsWith(prefix) ? undefined : `Expected an ID that begins with '${prefix}'`;
}

function faultOf(item: Item): string | undefined {
  switch (item.type) {
    case 'message':
      return messageFault(item);
    case 'function_call':
      return item.call_id && item.name && typeof item.arguments === 'string'
        ? undefined
        : '`call_id`, `name` and a string of `arguments` are required';
    case 'custom_tool_call':
      return item.call_id && item.name && item.input !== undefined
        ? undefined
        : '`call_id`, `name` and `input` are required';
    case 'function_call_output':
    case 'custom_tool_call_output':
      return item.output === undefined ? '`output` is required' : undefined;
    case 'reasoning':
      return item.encrypted_content ? undefined : 'Items are not persisted when `store` is set to false';
  }
}

function messageFault({ role, content }: Item): string | undefined {
  const parts = partsOf(content);
  if (!role || !parts.length) return 'a message needs a role and non-empty content';
  if (parts.some(({ text }) => text?.trim() === '')) return 'text must not be empty';
  const allowed = role === 'assistant' ? /^(?:output_text|refusal)$/ : /^input_/;
  const wrong = Array.isArray(content) && parts.find(({ type }) => !allowed.test(type));
  return wrong ? `Invalid value for the ${role} role: '${wrong.type}'` : undefined;
}

function checkToolPairs(input: Item[]): void {
  const used = new Set<string>();
  const open = new Map<string, string>();
  for (const { type, call_id } of input) {
    if (!call_id) continue;
    if (type.endsWith('_call')) {
      if (used.has(call_id)) throw new Error(`Duplicate call_id ${call_id}`);
      used.add(call_id);
      open.set(call_id, `${type}_output`);
    } else if (open.get(call_id) === type) open.delete(call_id);
    else throw new Error(`No tool call found for ${type} with call_id ${call_id}`);
  }
  if (open.size) throw new Error(`No tool output found for function call ${[...open.keys()]}`);
}
