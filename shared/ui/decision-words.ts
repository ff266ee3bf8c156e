import type { NAMED_ACTION } from '../named-actions/request.ts';
import { PERMISSION } from '../permissions/prompt.ts';

/** Spelled again, because its module would bring zod into the console's first load. */
const NAMED: typeof NAMED_ACTION = 'named_action';

export const runsOnApproval = (kind: string | undefined) => kind === NAMED;

/** What the buttons that decide an action of this kind say. */
export function decisionWords(kind: string | undefined): { yes: string; no: string } {
  if (kind === PERMISSION) return { yes: 'Allow', no: 'Deny' };
  return { yes: runsOnApproval(kind) ? 'Approve and run' : 'Approve', no: 'Reject' };
}
