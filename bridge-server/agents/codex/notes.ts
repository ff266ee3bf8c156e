import * as z from 'zod';
import type { Session } from '../../../shared/sessions/session.ts';
import { CAUTIOUS, policySchema } from './permissions.ts';

export const SOURCE = 'codex';
export const VENDOR = 'openai';

const notesSchema = z.object({
  rollout: z.string().optional(),
  /** The id of the model provider in Codex's config. */
  provider: z.string().default(VENDOR),
  policy: policySchema.catch(CAUTIOUS),
  /** Models that share it can read each other's history. */
  comp_hash: z.string().nullish(),
  /** Since when it has been waiting for the model, as opposed to a tool or the person. */
  asked_at: z.string().nullish(),
  /** The shared daemon's process, if that held the session when it was last asked. */
  daemon_pid: z.number().nullable().default(null),
  /** The last process whose hooks called in. */
  hooked_pid: z.number().nullish(),
});

/** What this adapter keeps in a session's `native`. */
export function notesOf(session: Session): z.infer<typeof notesSchema> {
  return notesSchema.parse(session.native);
}

/** Codex has one sign-in, or one key, for each provider. */
export function accountOf(provider: string): string {
  return `${SOURCE}/${provider}`;
}
