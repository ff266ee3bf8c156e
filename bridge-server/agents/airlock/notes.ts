import * as z from 'zod';
import type { Session } from '../../../shared/sessions/session.ts';

const routeSchema = z.object({
  id: z.string(),
  provider: z.string().nullable(),
  billing: z.enum(['flat', 'metered', 'unknown']),
  context_window: z.number().nullable(),
});

/** A null model cools the provider. The older shape does not say until when. */
const coolingSchema = z.object({
  provider: z.string().nullable(),
  model: z.string().nullable(),
  until: z.string().nullable(),
});

const routerSchema = z.object({
  url: z.string(),
  instance: z.string(),
  profile: z.string(),
  since: z.string(),
  pinned: z.string().nullable(),
  can_pin: z.boolean(),
  live: z.boolean(),
  /** How far its events have been reported. */
  cursor: z.object({ prints: z.array(z.string()), requests: z.number() }),
});

const notesSchema = z.object({
  under_airlock: z.boolean().default(false),
  router: routerSchema.nullish(),
  routes: z.array(routeSchema).default([]),
  cooling: z.array(coolingSchema).default([]),
  /** The model that Claude Code last asked for, which `/model` changes without telling the router. */
  asked: z.object({ model: z.string(), at: z.string() }).optional(),
});

export type RouterRoute = z.infer<typeof routeSchema>;
export type Cooling = z.infer<typeof coolingSchema>;
export type RouterNotes = z.infer<typeof routerSchema>;
export type Notes = z.infer<typeof notesSchema>;

/** What this adapter keeps in a session's `native`, beside Claude Code's notes. */
export function airlockNotes(session: Session | undefined): Notes {
  return notesSchema.parse(session?.native ?? {});
}
