import * as z from 'zod';
import { stateFor } from '../jobs/privacy.ts';
import { findSession } from '../sessions/attention.ts';
import type { Core } from './core.ts';
import { post, type Route } from './route.ts';

export function dismissRoute(core: Core): Route {
  return post('/relay/api/session/dismiss', 'control', ({ actor, caller, body }) => {
    const { key } = body(z.object({ key: z.string() }));
    return core.change(actor, ({ now }) => {
      const session = findSession(stateFor(core.state, caller), key);
      return {
        sessions: [{ ...session, dismissed: true }],
        events: [
          { at: now, category: 'relay', kind: 'dismissed', actor, session_key: session.key, summary: 'Dismissed' },
        ],
      };
    });
  });
}
