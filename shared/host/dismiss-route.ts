import * as z from 'zod';
import { findSession } from '../sessions/attention.ts';
import type { Core } from './core.ts';
import { post, type Route } from './route.ts';

export function dismissRoute(core: Core): Route {
  return post('/relay/api/session/dismiss', 'control', ({ actor, body }) => {
    const { key } = body(z.object({ key: z.string() }));
    return core.change(actor, ({ now }) => {
      const session = findSession(core.state, key);
      return {
        sessions: [{ ...session, dismissed: true }],
        events: [
          { at: now, category: 'relay', kind: 'dismissed', actor, session_key: session.key, summary: 'Dismissed' },
        ],
      };
    });
  });
}
