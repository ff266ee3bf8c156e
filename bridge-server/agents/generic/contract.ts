import * as z from 'zod';

const name = z
  .string()
  .trim()
  .min(1)
  .max(200)
  .overwrite((text) => text.toWellFormed());
const tokens = z.int().nonnegative();
const billing = z.enum(['flat', 'metered', 'unknown']);

const model = z.object({
  id: name,
  provider: name.optional(),
  context_window: tokens.optional(),
  billing: billing.optional(),
});

// Agents in many languages write a missing value as null.
const state = z.object({
  session_id: name.nullish(),
  cwd: z.string().max(4096).nullish(),
  model: name.nullish(),
  provider: name.nullish(),
  models: z
    .array(z.union([name.transform((id) => model.parse({ id })), model], 'Expected a model id, or an object with one'))
    .max(100)
    .nullish(),
  task: z.string().max(16_000).nullish(),
  context_tokens: tokens.nullish(),
  context_window: tokens.nullish(),
  billing: billing.nullish(),
  rehearsal: z.boolean().nullish(),
});

const resetTime = z.union(
  [
    z.iso.datetime({ offset: true }).transform(Date.parse),
    z
      .number()
      .min(1e9)
      .max(1e10)
      .transform((s) => s * 1000),
  ],
  'Expected an ISO time with its zone, or epoch seconds',
);

const event = z.object({
  kind: z.string().trim().min(1).max(64),
  session_id: name.nullish(),
  summary: z.string().max(16_000).nullish(),
  failure: name.nullish(),
  /** What Claude Code's StopFailure calls the failure. */
  error: z.string().max(16_000).nullish(),
  resets_at: resetTime.nullish(),
  retry_after_seconds: z.number().nonnegative().max(1e8).nullish(),
  model: name.nullish(),
  tool_name: name.nullish(),
  handoff_id: name.nullish(),
  agent_id: name.nullish(),
  notification_type: name.nullish(),
});

export const ingestSchema = z
  .object({ state: state.optional(), event: event.optional() })
  .refine((body) => body.state || body.event, 'Expected "state", "event" or both');

export type Ingest = z.infer<typeof ingestSchema>;
export type IngestState = z.infer<typeof state>;
export type IngestEvent = z.infer<typeof event>;

/** What this adapter keeps in a session's `native`. */
export const notesSchema = z.object({ models: z.array(model).default([]), billing: billing.default('unknown') });
