import { actionRoutes, consentSchema } from '../../shared/host/action-routes.ts';
import type { Gateway } from '../../shared/host/gateway.ts';
import { streamEvents } from '../http/event-stream.ts';
import { get, post, type Route } from '../http/route.ts';
import type { Core } from '../store/core.ts';

export function approvalRoutes({ state, journal }: Core, gateway: Gateway): Route[] {
  return [
    ...actionRoutes(state, gateway),
    post('/relay/api/actions/:id/approve', 'owner', ({ actor, param, body }) =>
      gateway.approve(param('id'), body(consentSchema), actor, () => ({ kind: 'terminal' })),
    ),
    // The event stream, for a terminal that will put pending actions to the person.
    get('/relay/api/approver', 'owner', async (request) => {
      await gateway.attachTerminal(request.signal());
      return streamEvents(journal, request);
    }),
  ];
}
