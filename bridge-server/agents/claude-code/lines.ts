import * as z from 'zod';

// The parts of a transcript line that matter here. A field of an unexpected type reads as missing, so that a
// change in one corner of the format does not hide a failure.
const text = z.string().optional().catch(undefined);
/** These are stored with the session, and sent with every list of sessions. */
const name = z.string().max(4096).optional().catch(undefined);
const flag = z.boolean().optional().catch(undefined);
const count = z.number().nonnegative().max(1e11).optional().catch(undefined);
const part = <Shape extends z.ZodRawShape>(shape: Shape) => z.object(shape).optional().catch(undefined);

const block = z.object({
  type: z.string(),
  text,
  name: text,
  input: part({ command: text, file_path: text, pattern: text, url: text, description: text }),
});

export const contentSchema = z.union([
  z.string().transform((text) => [block.parse({ type: 'text', text })]),
  z.array(block),
]);

const common = { timestamp: text, cwd: name, isSidechain: flag };
const line = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...common, ...shape });

export const lineSchema = z.discriminatedUnion('type', [
  line('user', {
    message: z.object({ content: contentSchema }),
    isMeta: flag,
    isCompactSummary: flag,
    permissionMode: name,
    origin: part({ kind: text }),
  }),
  line('assistant', {
    message: z.object({
      content: contentSchema,
      model: name,
      stop_reason: text,
      usage: part({
        input_tokens: count,
        output_tokens: count,
        cache_read_input_tokens: count,
        cache_creation_input_tokens: count,
      }),
    }),
    isApiErrorMessage: flag,
    error: text,
    apiErrorStatus: count,
    quotaLimits: part({ resetsAt: count, rateLimitType: text }),
  }),
  line('system', {
    subtype: text,
    error: part({ status: count, formatted: text }),
    retryAttempt: count,
    maxRetries: count,
    compactMetadata: part({ postTokens: count }),
  }),
  line('api-request', { querySource: text, requestDigest: text, params: part({ model: name }) }),
  line('api-request-route', { provider: name, credential: name }),
  line('permission-mode', { permissionMode: name }),
  line('cost-state', {}),
]);

export type Line = z.infer<typeof lineSchema>;
export type LineOf<Type extends Line['type']> = Extract<Line, { type: Type }>;
export type Content = z.infer<typeof contentSchema>;

const KNOWN_TYPES = new Set<unknown>(lineSchema.options.map((option) => option.shape.type.value));

/** Undefined for the many kinds of line that say nothing about a session's state. */
export function parseLine(raw: unknown): Line | undefined {
  const isKnown = typeof raw === 'object' && raw !== null && 'type' in raw && KNOWN_TYPES.has(raw.type);
  return isKnown ? lineSchema.safeParse(raw).data : undefined;
}

export function textOf(content: Content): string {
  return content.flatMap((block) => (block.type === 'text' && block.text ? [block.text] : [])).join('\n');
}
