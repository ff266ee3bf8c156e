import * as z from 'zod';
import { parseWellFormed } from '../loopback.ts';

const toolId = z.string().regex(/^[a-zA-Z0-9_-]+$/);

const Block = z.looseObject({
  type: z.string(),
  text: z.string().optional(),
  id: toolId.optional(),
  name: z.string().min(1).max(200).optional(),
  input: z.record(z.string(), z.unknown()).optional(),
  signature: z.string().optional(),
  tool_use_id: toolId.optional(),
  is_error: z.boolean().optional(),
  get content() {
    return Content.optional();
  },
});
export type Block = z.infer<typeof Block>;

const Content = z.union([z.string(), z.array(Block)]);

export const MessagesRequest = z.looseObject({
  model: z.string().min(1),
  max_tokens: z.int().min(1),
  stream: z.boolean().optional(),
  system: Content.optional(),
  tools: z.array(z.looseObject({ name: z.string().regex(/^[a-zA-Z0-9_-]{1,128}$/) })).default([]),
  // Claude Code also puts system entries among the messages.
  messages: z.array(z.looseObject({ role: z.enum(['user', 'assistant', 'system']), content: Content })).min(1),
});
export type MessagesRequest = z.infer<typeof MessagesRequest>;

export function blocksOf(content: string | Block[] = []): Block[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : content;
}

/** The vendor's tokenizer is not public, so the mock counts four characters as a token. */
export function countTokens({ system, tools, messages }: Partial<MessagesRequest>): number {
  return Math.ceil(JSON.stringify([system, tools, messages]).length / 4);
}

/** Parses a request as the API would, and throws what it would answer with a 400. */
export function checkRequest(body: string): MessagesRequest {
  const parsed = MessagesRequest.safeParse(parseWellFormed(body));
  if (!parsed.success) throw new Error(z.prettifyError(parsed.error));
  checkContent(parsed.data);
  checkToolPairs(parsed.data);
  return parsed.data;
}

function checkContent({ messages }: MessagesRequest): void {
  for (const [index, { role, content }] of messages.entries()) {
    const mayBeEmpty = role === 'system' || (role === 'assistant' && index === messages.length - 1);
    if (!content.length && mayBeEmpty) continue;
    const fault = content.length ? firstFault(blocksOf(content), role) : 'all messages must have non-empty content';
    if (fault) throw new Error(`messages.${index}: ${fault}`);
  }
}

function firstFault(blocks: Block[], role: string): string | undefined {
  return blocks.map((block) => faultOf(block, role)).find(Boolean);
}

function faultOf(block: Block, role: string): string | undefined {
  switch (block.type) {
    case 'text':
      return block.text?.trim() ? undefined : 'text content blocks must contain non-whitespace text';
    case 'thinking':
      return block.signature ? undefined : 'Invalid `signature` in `thinking` block';
    case 'tool_use':
      if (role !== 'assistant') return '`tool_use` blocks can only be in `assistant` messages';
      return block.id && block.name && block.input ? undefined : 'tool_use: `id`, `name` and `input` are required';
    case 'tool_result':
      if (role !== 'user') return '`tool_result` blocks can only be in `user` messages';
      if (block.is_error && !block.content?.length) return 'content cannot be empty if `is_error` is true';
      return Array.isArray(block.content) ? firstFault(block.content, role) : undefined;
  }
}

/** The API joins neighbouring messages of one role into a turn. */
function turnsOf({ messages }: MessagesRequest): Block[][] {
  const turns: Block[][] = [];
  let speaker: string | undefined;
  for (const { role, content } of messages.filter((message) => message.role !== 'system')) {
    if (role !== speaker) turns.push([]);
    turns.at(-1)?.push(...blocksOf(content));
    speaker = role;
  }
  return turns;
}

function checkToolPairs(request: MessagesRequest): void {
  const used = new Set<string | undefined>();
  const open = new Set<string | undefined>();
  for (const turn of [...turnsOf(request), []]) {
    for (const { type, tool_use_id } of turn) {
      // Results must come before anything else in their turn.
      if (type !== 'tool_result' && open.size) break;
      if (type === 'tool_result' && !open.delete(tool_use_id)) {
        throw new Error(`unexpected \`tool_use_id\` found in \`tool_result\` blocks: ${tool_use_id}`);
      }
    }
    if (open.size) {
      throw new Error(`\`tool_use\` ids were found without \`tool_result\` blocks immediately after: ${[...open]}`);
    }
    for (const { id } of turn.filter(({ type }) => type === 'tool_use')) {
      if (used.has(id)) throw new Error('`tool_use` ids must be unique');
      used.add(id);
      open.add(id);
    }
  }
}
