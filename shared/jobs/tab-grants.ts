import * as z from 'zod';
import { approvedActions } from '../approvals/action.ts';
import type { State } from '../state.ts';

export const TAB_GRANT = 'tab_grant';

const payloadSchema = z.object({ tab: z.string(), profile: z.string() });

/** Each lets one console tab start work on one profile without asking. */
export function activeTabGrants(state: State, now: string) {
  return approvedActions(state, TAB_GRANT, now).map(({ id, payload, expires_at }) => ({
    id,
    ...payloadSchema.parse(payload),
    until: expires_at ?? now,
  }));
}
