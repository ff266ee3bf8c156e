import * as z from 'zod';

const metaSchema = z.object({ sessionId: z.string().optional(), threadId: z.string().optional() });

/** Codex names both in each call's `_meta`. They differ for a subagent, whose work is its session's. */
export function sessionInMeta(meta: unknown): string | undefined {
  const { sessionId, threadId } = metaSchema.safeParse(meta).data ?? {};
  return sessionId ?? threadId;
}
