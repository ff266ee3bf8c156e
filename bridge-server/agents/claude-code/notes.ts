import * as z from 'zod';
import type { Session } from '../../../shared/sessions/session.ts';

const notesSchema = z.object({
  config_folder: z.string().optional(),
  transcript: z.string().optional(),
  /** `key`, `login` or `cloud`. */
  credential: z.string().optional(),
  /** Null or missing when the process's command line was never seen. */
  restrictions: z.array(z.string()).nullish(),
});

/** What this adapter keeps in a session's `native`. */
export function notesOf(session: Session): z.infer<typeof notesSchema> {
  return notesSchema.parse(session.native);
}
