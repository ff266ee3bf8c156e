import * as z from 'zod';
import { JOB_MODES } from '../jobs/job.ts';
import { profileName } from '../jobs/profile.ts';

export const MOST_STEPS = 50;

// It has no dot, so that a reference can be read in only one way.
const name = z.string().regex(/^[a-z\d][\w-]{0,63}$/i, 'Expected up to 64 letters, digits, dashes or underscores');

const stepSchema = z.strictObject({
  id: name,
  profile: profileName,
  prompt: z
    .string()
    .max(100_000)
    .refine((text) => text.trim() !== '', 'Expected some text'),
  mode: z.enum(JOB_MODES).default('agent'),
  /** Whether the person reads the expanded prompt and approves it first. */
  approval: z.boolean().default(false),
  /** The earlier steps that it waits for. Without this, all of them: a step may rely on any edit made before it. */
  needs: z.array(name).max(MOST_STEPS).optional(),
});

export const templateSchema = z.strictObject({
  id: name,
  description: z.string().max(500).default(''),
  inputs: z.array(name).max(50).default([]),
  steps: z.array(stepSchema).min(1).max(MOST_STEPS),
});

export type Step = z.infer<typeof stepSchema>;
export type Template = z.infer<typeof templateSchema>;

export const profilesOf = ({ steps }: Template) => [...new Set(steps.map(({ profile }) => profile))];
