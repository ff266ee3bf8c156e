import type { ActionView, ApproverView, Overview } from '../api.ts';
import { inboxOf } from '../sessions/inbox.ts';

export const hasPasskey = (approvers: ApproverView[]) => approvers.some(({ kind }) => kind === 'passkey');

export const needsPasskey = ({ tier }: Pick<ActionView, 'tier'>) => tier === 2;

/** Which of the console's two ways to get a proof the gateway would accept for this action. */
export function waysToApprove(action: Pick<ActionView, 'tier' | 'terminal_only'>, approvers: ApproverView[]) {
  return { terminal: !needsPasskey(action), passkey: !action.terminal_only && hasPasskey(approvers) };
}

/** The time to set up a passkey is before one is needed, and while nothing else waits for the person. */
export const isTimeToOfferPasskey = (overview: Overview) => overview.passkey_wanted && inboxOf(overview).count === 0;
