import * as z from 'zod';
import { actionsFor } from '../jobs/privacy.ts';
import type { State } from '../state.ts';
import type { Gateway } from './gateway.ts';
import { get, post, type Route } from './route.ts';

const asking = z.object({ revision: z.int(), intent: z.enum(['approve', 'approve_and_run']).default('approve') });
export const consentSchema = asking.extend({ digest: z.string() });

export function actionRoutes(state: State, gateway: Gateway): Route[] {
  return [
    get('/relay/api/actions', 'read', ({ caller }) => ({ actions: actionsFor(state, caller, gateway.pending()) })),
    post('/relay/api/actions/:id/request', 'control', ({ actor, param, body }) => {
      const { revision, intent } = body(asking);
      return gateway.request(actor, param('id'), revision, intent);
    }),
    post('/relay/api/actions/:id/reject', 'control', ({ actor, caller, param }) =>
      gateway.reject(actor, param('id'), caller?.kind === 'owner'),
    ),
  ];
}
