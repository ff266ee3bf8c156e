import * as z from 'zod';
import type { ApproverView, Overview } from '../api.ts';
import { hasPasskey } from '../approvals/approvers.ts';
import { EVENT_CATEGORIES } from '../events.ts';
import { sessionDetail } from '../handoffs/detail.ts';
import { activeGrants } from '../handoffs/grants.ts';
import { hasTier2Route } from '../handoffs/routes.ts';
import { handoffsUnderway } from '../handoffs/underway.ts';
import { actionsFor, stateFor } from '../jobs/privacy.ts';
import { activeTabGrants } from '../jobs/tab-grants.ts';
import { byAttention, findSession } from '../sessions/attention.ts';
import { currentMeters } from '../sessions/headroom.ts';
import { viewSession } from '../sessions/view.ts';
import { iso } from '../time.ts';
import type { Core } from './core.ts';
import type { Gateway } from './gateway.ts';
import type { HandoffIndex, Sources } from './ports.ts';
import { get, type Route } from './route.ts';

const journalQuery = z.object({
  category: z.enum(EVENT_CATEGORIES),
  session: z.string().optional(),
  kinds: z.string().optional(),
  before: z.coerce.number().int().optional(),
  limit: z.coerce.number().int().min(1).max(500).default(100),
});

interface Parts {
  core: Core;
  sources: Sources;
  gateway: Gateway;
  handoffs: HandoffIndex;
  approvers(): ApproverView[];
  version: string;
  command: string;
  workdir: string | undefined;
}

/** The reads that span features. */
export function viewRoutes({ core, sources, gateway, handoffs, approvers, version, command, workdir }: Parts): Route[] {
  return [
    get('/relay/api/overview', 'read', async ({ caller }): Promise<Overview> => {
      await sources.routesReady();
      const state = stateFor(core.state, caller);
      const now = iso(Date.now());
      const enrolled = approvers();
      const sessions = byAttention(state.sessions());
      return {
        version,
        last_event_id: core.journal.events.lastId(),
        command,
        terminal_attached: gateway.terminalAttached(),
        may_control: caller?.scopes.includes('control') ?? false,
        default_session: sessions.length ? findSession(state, undefined, workdir).key : null,
        sessions: sessions.map((session) => viewSession(session, state.offers(session))),
        actions: actionsFor(core.state, caller, gateway.pending()),
        handoffs: handoffsUnderway(state, handoffs.inFlight(), now),
        grants: activeGrants(state, now).map(({ action, ...grant }) => ({ id: action.id, ...grant })),
        tab_grants: activeTabGrants(state, now).map(({ tab: _tab, ...shown }) => shown),
        meters: currentMeters(state.meters(), now),
        approvers: enrolled,
        passkey_wanted: !hasPasskey(enrolled) && sessions.some((session) => hasTier2Route(state, session)),
        paused: state.isPaused(),
        sources: sources.statuses(),
      };
    }),

    get('/relay/api/session', 'read', async ({ caller, query }) => {
      const { key } = query(z.object({ key: z.string() }));
      await sources.routesReady();
      const state = stateFor(core.state, caller);
      return sessionDetail(
        state,
        findSession(state, key),
        caller?.scopes.includes('control') ?? false,
        iso(Date.now()),
      );
    }),

    get('/relay/api/journal', 'read', ({ caller, query }) => {
      const { category, session, kinds, before, limit } = query(journalQuery);
      return {
        events: stateFor(core.state, caller).events({
          categories: [category],
          session_key: session,
          kinds: kinds?.split(','),
          before_id: before,
          limit,
        }),
      };
    }),
  ];
}
