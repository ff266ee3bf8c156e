import * as z from 'zod';
import type { BridgeStatus, Host, ProfileStatus } from '../../shared/jobs/api.ts';
import { IN_PROGRESS } from '../../shared/jobs/job.ts';
import { maySee } from '../../shared/jobs/privacy.ts';
import type { Profile } from '../../shared/jobs/profile.ts';
import { streamEvents } from '../http/event-stream.ts';
import { get, type Route } from '../http/route.ts';
import type { QueueParts } from './parts.ts';
import { routeOf } from './profiles.ts';

const NOT_RUN_HERE = {
  effective_model: null,
  billing: 'unknown',
  account: null,
  program: null,
  signed_in: false,
  login_command: null,
  limited_until: null,
} as const;

export function statusRoutes(
  { core, table, profiles, workers }: QueueParts,
  url: string,
  hosts: () => Host[],
): Route[] {
  async function statusOf(profile: Profile, fresh: boolean): Promise<ProfileStatus> {
    const standing = await workers.standing(routeOf(profile), fresh).catch(() => NOT_RUN_HERE);
    const { effective_model, billing, account, program, signed_in, login_command, limited_until } = standing;
    return { ...profile, effective_model, billing, account, program, signed_in, login_command, limited_until };
  }

  return [
    get('/v1/bridge/status', 'read', async ({ caller, query }): Promise<BridgeStatus> => {
      const { fresh } = query(z.object({ fresh: z.stringbool().default(false) }));
      const statuses = await Promise.all(profiles.all.map((profile) => statusOf(profile, fresh)));
      const open = table.withStatus('queued', 'paused', ...IN_PROGRESS).filter(({ client }) => maySee(caller, client));
      const paused = core.state.isPaused();
      return {
        ready: !paused && statuses.some(({ signed_in }) => signed_in),
        paused,
        base_url: `${url}/v1`,
        last_event_id: core.journal.events.lastId(),
        jobs: Object.fromEntries(
          [...Map.groupBy(open, ({ status }) => status)].map(([status, jobs]) => [status, jobs.length]),
        ),
        hosts: hosts(),
        profiles: statuses,
        caller: { kind: caller?.kind ?? '', scopes: caller?.scopes ?? [], profiles: caller?.profiles ?? [] },
      };
    }),

    get('/v1/bridge/events', 'read', (request) =>
      streamEvents(
        core.journal,
        request,
        ({ category, data }) => category === 'job' && maySee(request.caller, data?.client),
      ),
    ),
  ];
}
