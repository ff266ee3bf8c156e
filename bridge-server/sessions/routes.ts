import * as z from 'zod';
import { Refusal } from '../../shared/refusal.ts';
import { findSession } from '../../shared/sessions/attention.ts';
import type { Session } from '../../shared/sessions/session.ts';
import { post, type Route } from '../http/route.ts';
import type { Core } from '../store/core.ts';
import type { Sources } from './sources.ts';

/** A tool call's payload holds the whole file that it writes. */
const HOOK_BODY_LIMIT = 32 * 1024 * 1024;

export function sessionRoutes(core: Core, sources: Sources, fence: (session: Session) => string | null): Route[] {
  const hooks = post('/hooks/:source', 'socket', ({ param, json, context }) => {
    const hook = sources.hook(param('source'));
    if (!hook) throw new Refusal('NOT_FOUND', 'The relay is not watching that source.', 'Start it without --source.');
    // Whatever a prompt's hook prints reaches the model, so "nothing to say" has no body.
    return hook(json, fence) ?? context.body(null, 204);
  });

  return [
    { ...hooks, bodyLimit: HOOK_BODY_LIMIT },
    post('/relay/api/session/dismiss', 'control', ({ actor, body }) => {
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
    }),
  ];
}
