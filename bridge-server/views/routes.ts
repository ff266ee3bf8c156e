import * as z from 'zod';
import type { ApproverView, Overview } from '../../shared/api.ts';
import { EVENT_CATEGORIES } from '../../shared/events.ts';
import { sessionDetail } from '../../shared/handoffs/detail.ts';
import { activeGrants } from '../../shared/handoffs/grants.ts';
import { hasTier2Route } from '../../shared/handoffs/routes.ts';
import { byAttention, findSession } from '../../shared/sessions/attention.ts';
import { currentMeters } from '../../shared/sessions/headroom.ts';
import { viewSession } from '../../shared/sessions/view.ts';
import { iso } from '../../shared/time.ts';
import type { Gateway } from '../approvals/gateway.ts';
import { type HandoffTable, handoffsUnderway } from '../handoffs/handoff-table.ts';
import { streamEvents } from '../http/event-stream.ts';
import { get, type Route } from '../http/route.ts';
import type { Sources } from '../sessions/sources.ts';
import { VERSION } from '../setup/self.ts';
import type { Core } from '../store/core.ts';

const journalQuery = z.object({
  category: z.enum(EVENT_CATEGORIES),
  session: z.string().optional(),
  before: z.coerce.number().int().optional(),
  limit: z.coerce.number().int().min(1).max(500).default(100),
});

interface Parts {
  core: Core;
  sources: Sources;
  gateway: Gateway;
  handoffs: HandoffTable;
  approvers(): ApproverView[];
  command: string;
  workdir: string | undefined;
}

/** The reads that span features. */
export function viewRoutes({
  core: { state, journal },
  sources,
  gateway,
  handoffs,
  approvers,
  command,
  workdir,
}: Parts): Route[] {
  return [
    get('/healthz', 'public', () => ({ ok: true, name: 'bridgedeck', version: VERSION })),
    get('/relay/api/events', 'read', (request) => streamEvents(journal, request)),

    get('/relay/api/overview', 'read', async (): Promise<Overview> => {
      await sources.routesReady();
      const now = iso(Date.now());
      const enrolled = approvers();
      const sessions = byAttention(state.sessions());
      return {
        version: VERSION,
        last_event_id: journal.events.lastId(),
        command,
        terminal_attached: gateway.terminalAttached(),
        default_session: sessions.length ? findSession(state, undefined, workdir).key : null,
        sessions: sessions.map((session) => viewSession(session, state.offers(session))),
        actions: gateway.pending(),
        handoffs: handoffsUnderway(state, handoffs, now),
        grants: activeGrants(state, now).map(({ action, ...grant }) => ({ id: action.id, ...grant })),
        meters: currentMeters(state.meters(), now),
        approvers: enrolled,
        passkey_wanted:
          !enrolled.some(({ kind }) => kind === 'passkey') && sessions.some((session) => hasTier2Route(state, session)),
        paused: state.isPaused(),
        sources: sources.statuses(),
      };
    }),

    get('/relay/api/session', 'read', async ({ caller, query }) => {
      const { key } = query(z.object({ key: z.string() }));
      await sources.routesReady();
      return sessionDetail(
        state,
        findSession(state, key),
        caller?.scopes.includes('control') ?? false,
        iso(Date.now()),
      );
    }),

    get('/relay/api/journal', 'read', ({ query }) => {
      const { category, session, before, limit } = query(journalQuery);
      return { events: state.events({ categories: [category], session_key: session, before_id: before, limit }) };
    }),
  ];
}
