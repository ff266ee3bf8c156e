import * as z from 'zod';
import { actionsFor } from '../jobs/privacy.ts';
import type { State } from '../state.ts';
import { type Gateway, noSuchAction } from './gateway.ts';
import { get, type Incoming, post, type Route } from './route.ts';

const asking = z.object({ revision: z.int(), intent: z.enum(['approve', 'approve_and_run']).default('approve') });
export const consentSchema = asking.extend({ digest: z.string() });

export function actionRoutes(state: State, gateway: Gateway): Route[] {
  /** An action about another client's job is answered like one that does not exist. */
  function idOf({ caller, param }: Incoming): string {
    const action = state.action(param('id'));
    if (action && !actionsFor(state, caller, [action]).length) throw noSuchAction(action.id);
    return param('id');
  }

  return [
    get('/relay/api/actions', 'read', ({ caller }) => ({ actions: actionsFor(state, caller, gateway.pending()) })),
    post('/relay/api/actions/:id/request', 'control', (request) => {
      const { revision, intent } = request.body(asking);
      return gateway.request(request.actor, idOf(request), revision, intent);
    }),
    post('/relay/api/actions/:id/reject', 'control', (request) =>
      gateway.reject(request.actor, idOf(request), request.caller?.kind === 'owner'),
    ),
  ];
}
