import { signal } from '@preact/signals';
import * as z from 'zod';
import { attempt } from '../../../shared/ui/toast.tsx';
import { relay } from '../../console/relay/client.ts';
import { type Learnt, SESSION_KEY, STEPS } from './steps.ts';

const resultSchema = z.object({
  error: z.object({ code: z.string() }).optional(),
  handoff: z.object({ id: z.string(), status: z.string() }).optional(),
  approval_token: z.string().optional(),
});

export interface Exchange {
  tool: string;
  input: object;
  result: unknown;
  refused: boolean;
  /** In the terms of a step's `expects`. */
  outcome: string;
}

export type Tour = ReturnType<typeof startTour>;

/** One run through the steps, on the world that was seeded at `seededAt`. */
export function startTour(seededAt: string) {
  const progress = signal<{ index: number; exchange?: Exchange }>({ index: 0 });
  const learnt: Learnt = { handoff_id: '', approval_token: '' };

  /** Calls the tool through the very function that WebMCP calls. */
  async function run(index: number): Promise<void> {
    const step = STEPS[index];
    if (!step) return;
    progress.value = { index };
    const { first } = step;
    // The person may have done it by hand already. The call shows how things stand either way.
    if (first) await attempt(relay.session(SESSION_KEY).then(({ handoff }) => handoff && first(handoff)));
    const input = step.input(learnt);
    const result = await relay.callTool(step.tool, input);
    const { error, handoff, approval_token } = resultSchema.parse(result);
    if (handoff) learnt.handoff_id = handoff.id;
    if (approval_token) learnt.approval_token = approval_token;
    const outcome = error?.code ?? handoff?.status ?? 'ok';
    progress.value = { index, exchange: { tool: step.tool, input, result, refused: Boolean(error), outcome } };
  }

  return { seededAt, progress, run };
}
