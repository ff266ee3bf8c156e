import * as z from 'zod';
import type { Call, Outcome } from '../../shared/state.ts';
import type { Costs } from '../costs/service.ts';
import type { Deck } from '../deck/service.ts';
import type { Route } from '../http/route.ts';
import type { FeatureParts } from '../jobs/feature-parts.ts';
import type { Jobs } from '../jobs/service.ts';
import type { NamedActions } from '../named-actions/service.ts';

export interface ChatParts extends FeatureParts {
  deck: Deck;
  costs: Costs;
  jobs: Jobs;
  workflows: { routes: Route[] };
  actions: NamedActions;
  askToSwitch(kind: 'pause' | 'unpause', call: Call): Outcome<{ action_id: string }>;
}

function isZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

/** Where the person is: the project that they picked, and their zone. */
export const placeSchema = z.object({
  project: z.string().max(400).optional(),
  time_zone: z
    .string()
    .refine(isZone, 'Expected a time zone such as Europe/Berlin')
    .default(() => new Intl.DateTimeFormat().resolvedOptions().timeZone),
});
export type Place = z.infer<typeof placeSchema>;
