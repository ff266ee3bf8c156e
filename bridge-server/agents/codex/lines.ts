import * as z from 'zod';
import { readJsonLines } from '../json-lines.ts';
import { errorSchema } from './failure.ts';
import { limitsSchema } from './limits.ts';
import { turnPolicySchema } from './permissions.ts';

const words = z.string().nullish().catch(undefined);
/** These are stored with the session, and sent with every list of sessions. */
const name = z.string().max(4096);
const place = name.nullish().catch(undefined);
const tokens = z.number().positive().nullish().catch(undefined);

const event = z.discriminatedUnion('type', [
  z.object({ type: z.literal('task_started'), model_context_window: tokens, collaboration_mode_kind: words }),
  z.object({ type: z.literal('task_complete'), last_agent_message: words, error: errorSchema.nullish() }),
  z.object({ type: z.literal('turn_aborted') }),
  z.object({ type: z.literal('user_message'), message: z.string() }),
  z.object({
    type: z.literal('item_completed'),
    item: z.object({ type: z.literal('UserMessage'), content: z.array(z.object({ text: words })) }),
  }),
  z.object({
    type: z.literal('token_count'),
    info: z
      .object({ last_token_usage: z.object({ total_tokens: tokens }) })
      .nullish()
      .catch(undefined),
    rate_limits: limitsSchema.nullish().catch(undefined),
  }),
]);

const item = z.object({ type: z.string(), role: words, name: words, arguments: words, input: words });

const line = z.discriminatedUnion('type', [
  z.object({ type: z.literal('event_msg'), timestamp: words, payload: event }),
  z.object({ type: z.literal('response_item'), timestamp: words, payload: item }),
  z.object({ type: z.literal('compacted'), timestamp: words }),
  z.object({
    type: z.literal('turn_context'),
    timestamp: words,
    payload: turnPolicySchema.extend({ model: name, cwd: place, comp_hash: place }),
  }),
]);

export type Line = z.infer<typeof line>;
export type Event = z.infer<typeof event>;
export type Item = z.infer<typeof item>;
export type TurnContext = Extract<Line, { type: 'turn_context' }>['payload'];

/** Undefined for the many kinds of line that say nothing about a session's state. */
export function parseLine(raw: unknown): Line | undefined {
  return line.safeParse(raw).data;
}

const headerLine = z.object({
  type: z.literal('session_meta'),
  payload: z.object({
    id: z.guid(),
    timestamp: words,
    cwd: place,
    model_provider: words,
    forked_from_id: words,
    source: z.unknown().optional(),
  }),
});

export type Header = z.infer<typeof headerLine>['payload'];

const helperSource = z.union([z.object({ subagent: z.unknown().nonoptional() }), z.object({ internal: z.string() })]);

/** Subagents, reviews and memory upkeep each write a rollout, but are not the person's sessions. */
export function isHelperThread({ source }: Header): boolean {
  return helperSource.safeParse(source).success;
}

/** The first line, once it is whole. It holds the base instructions, which take some 20 KB. */
export async function readHeader(path: string): Promise<Header | undefined> {
  for (const end of [64 * 1024, 4 * 1024 * 1024]) {
    const lines: unknown[] = [];
    await readJsonLines(path, { start: 0, end }, (raw) => lines.push(raw));
    if (lines.length) return headerLine.safeParse(lines[0]).data?.payload;
  }
  return undefined;
}
