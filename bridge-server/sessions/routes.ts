import { dismissRoute } from '../../shared/host/dismiss-route.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { Session } from '../../shared/sessions/session.ts';
import { post, type Route } from '../http/route.ts';
import type { Core } from '../store/core.ts';
import type { Sources } from './sources.ts';

/** A tool call's payload holds the whole file that it writes. */
const HOOK_BODY_LIMIT = 32 * 1024 * 1024;

export function sessionRoutes(core: Core, sources: Sources, fence: (session: Session) => string | null): Route[] {
  const hooks = post('/hooks/:source', 'socket', async ({ param, json, context, signal }) => {
    const hook = sources.hook(param('source'));
    if (!hook) throw new Refusal('NOT_FOUND', 'The relay is not watching that source.', 'Start it without --source.');
    // Whatever a prompt's hook prints reaches the model, so "nothing to say" has no body.
    return (await hook(json, fence, signal)) ?? context.body(null, 204);
  });

  return [{ ...hooks, bodyLimit: HOOK_BODY_LIMIT }, dismissRoute(core)];
}
