import { isVisible } from '../../shared/jobs/privacy.ts';
import { streamEvents } from '../http/event-stream.ts';
import { get, type Route } from '../http/route.ts';
import { VERSION } from '../setup/self.ts';
import type { Core } from '../store/core.ts';

/** Whether the relay is up, and what happens in it. */
export function liveRoutes({ journal, state }: Core): Route[] {
  return [
    get('/healthz', 'public', () => ({ ok: true, name: 'bridgedeck', version: VERSION })),
    get('/relay/api/events', 'read', (request) =>
      streamEvents(journal, request, (event) => isVisible(state, request.caller, event)),
    ),
  ];
}
