import type { SessionView } from '../sessions/view.ts';
import { type HandoffView, isUnderway, type When } from './handoff.ts';
import type { Route } from './routes.ts';

export interface Choice {
  target: string;
  when: When;
  allow_metered: boolean;
  /** Whether the relay has to read the conversation before it answers. */
  rewrites: boolean;
}

/** Routes are listed with their billing, so choosing one opts in. */
export function switchTo({ id, needs_opt_in, rewrites }: Route): Choice {
  return { target: id, when: 'now', allow_metered: needs_opt_in, rewrites };
}

/** Waiting on the same model, where there is a reset to wait for. */
export function waitFor({ resets_at, active_model }: SessionView): Choice | undefined {
  if (!active_model || !resets_at || Date.parse(resets_at) <= Date.now()) return undefined;
  return { target: active_model, when: 'at_reset', allow_metered: false, rewrites: false };
}

export function isWaiting(handoff: HandoffView | null | undefined): boolean {
  return handoff?.when === 'at_reset' && isUnderway(handoff.status);
}

/** No route has an empty id. */
export const WAIT = '';

export const optionOf = ({ when, target }: Pick<Choice, 'when' | 'target'>) => (when === 'at_reset' ? WAIT : target);
