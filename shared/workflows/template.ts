import * as z from 'zod';
import { JOB_MODES } from '../jobs/job.ts';
import { profileName } from '../jobs/profile.ts';

export const MOST_STEPS = 50;

// It has no dot, so that a reference can be read in only one way.
const name = z.string().regex(/^[a-z\d][\w-]{0,63}$/i, 'Expected up to 64 letters, digits, dashes or underscores');

/** The length is checked first, as a body has room for a million faulty items. */
const atMost = (length: number) => z.array(z.unknown()).max(length);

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
  needs: atMost(MOST_STEPS).pipe(z.array(name)).optional(),
});

export const templateSchema = z.strictObject({
  id: name,
  description: z.string().max(500).default(''),
  inputs: atMost(50).pipe(z.array(name)).default([]),
  steps: atMost(MOST_STEPS).min(1).pipe(z.array(stepSchema)),
});

export type Step = z.infer<typeof stepSchema>;
export type Template = z.infer<typeof templateSchema>;

export const profilesOf = ({ steps }: Template) => [...new Set(steps.map(({ profile }) => profile))];
