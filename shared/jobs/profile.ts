import * as z from 'zod';
import { PERMISSION_LEVELS } from '../sessions/permissions.ts';

export const profileName = z
  .string()
  .regex(/^\w[\w.-]{0,63}$/, 'Expected up to 64 letters, digits, dots, dashes or underscores');

/** An entry of `profiles` in the config. */
export const profileSchema = z.strictObject({
  worker: z.enum(['claude-code', 'codex']),
  model: z.string().min(1).optional(),
  permissions: z.enum(PERMISSION_LEVELS).optional(),
  directory: z.string().min(1).optional(),
  worktree: z.boolean().default(false),
  timeout_minutes: z.number().positive().max(1440).default(60),
  /** How long a permission prompt waits before the job is parked. */
  permission_wait_minutes: z.number().positive().max(1440).default(10),
  max_output_mb: z.number().positive().max(1024).default(64),
  /** Pay with an API key in the environment, even if a plan is signed in. */
  prefer_key: z.boolean().default(false),
  /** Profiles to continue on at a limit, without asking. Only those on a flat rate are used. */
  fallbacks: z.array(profileName).default([]),
});

type Settings = z.infer<typeof profileSchema>;

export interface Profile extends Required<Omit<Settings, 'model'>> {
  name: string;
  model: string | null;
}
