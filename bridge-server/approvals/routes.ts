import * as z from 'zod';
import { streamEvents } from '../http/event-stream.ts';
import { get, post, type Route } from '../http/route.ts';
import type { Journal } from '../store/journal.ts';
import type { Gateway } from './gateway.ts';

const asking = z.object({ revision: z.int(), intent: z.enum(['approve', 'approve_and_run']).default('approve') });
export const consentSchema = asking.extend({ digest: z.string() });

export function approvalRoutes(gateway: Gateway, journal: Journal): Route[] {
  return [
    get('/relay/api/actions', 'read', () => ({ actions: gateway.pending() })),
    post('/relay/api/actions/:id/request', 'control', ({ actor, param, body }) => {
      const { revision, intent } = body(asking);
      return gateway.request(actor, param('id'), revision, intent);
    }),
    post('/relay/api/actions/:id/reject', 'control', ({ actor, caller, param }) =>
      gateway.reject(actor, param('id'), caller?.kind === 'owner'),
    ),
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
