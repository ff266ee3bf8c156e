import type { HandoffDetail, SessionDetail } from '../../../shared/api.ts';
import { isUnderway } from '../../../shared/handoffs/handoff.ts';
import type { Route } from '../../../shared/handoffs/routes.ts';
import { attempt } from '../parts/toast.tsx';
import { relay } from '../relay/client.ts';

export function isEditable({ status }: HandoffDetail): boolean {
  return status === 'pending_approval' || status === 'approved';
}

export function canChooseTarget({ session, handoff }: SessionDetail): boolean {
  return !session.continued_in && (!handoff || isEditable(handoff) || !isUnderway(handoff.status));
}

/** Points the open proposal at a route, or makes one. Routes are listed with their billing, so choosing opts in. */
export function chooseTarget({ session, handoff }: SessionDetail, route: Route): Promise<boolean> {
  const terms = { target: route.id, allow_metered: route.needs_opt_in };
  return attempt(
    handoff && isEditable(handoff)
      ? relay.edit(handoff.id, handoff.revision, terms)
      : relay.propose(session.key, terms),
  );
}
