import { queryString } from '../../../shared/client/connection.ts';
import type { Resource } from '../../../shared/client/resource.ts';
import type { JournalEvent } from '../../../shared/events.ts';
import type {
  AttemptView,
  BridgeStatus,
  ImageProbe,
  JobAudit,
  JobDetail,
  JobMessages,
  JobView,
  NeedsApproval,
} from '../../../shared/jobs/api.ts';
import type { ToolEvent } from '../../../shared/jobs/tool-calls.ts';
import { relay } from './client.ts';
import { useDeadlines, useLive } from './live.ts';

export const IMAGE_PROBES = 'image-input/probes';

export interface JobPage {
  jobs: JobView[];
  next: string | null;
}

/** `path` is under /v1/bridge/ unless it starts with a slash, and a `body` makes it a POST. */
export const askBridge = <T>(path: string, options?: Parameters<typeof relay.json>[1]) =>
  relay.json<T>(path.startsWith('/') ? path : `/v1/bridge/${path}`, options);

export const jobPath = (id: string, part?: string) => `jobs/${encodeURIComponent(id)}${part ? `/${part}` : ''}`;

/** What the console asks of /v1/bridge. Whatever starts work goes through `useAdmission` instead. */
export const bridge = {
  status: (fresh = false) => askBridge<BridgeStatus>(`status?${queryString({ fresh })}`),
  jobs: (limit: number, after?: string) => askBridge<JobPage>(`jobs?${queryString({ limit, after })}`),
  job: (id: string) => askBridge<JobDetail>(jobPath(id)),
  messages: (id: string) => askBridge<JobMessages>(jobPath(id, 'messages')),
  attempts: async (id: string) => (await askBridge<{ attempts: AttemptView[] }>(jobPath(id, 'attempts'))).attempts,
  tools: async (id: string, after: number) =>
    (await askBridge<{ tools: ToolEvent[] }>(jobPath(id, `tools?${queryString({ after })}`))).tools,
  audit: (id: string) => askBridge<JobAudit>(jobPath(id, 'audit')),
  stop: (id: string, verb: 'pause' | 'cancel') => askBridge(jobPath(id, verb), { body: {} }),
  imageProbes: async () => (await askBridge<{ probes: ImageProbe[] }>(IMAGE_PROBES)).probes,
  pauseDispatch: () => askBridge('admin/pause', { body: {} }),
  resumeDispatch: () => askBridge('admin/resume', { body: {} }),
  askForGrant: (profile: string) => askBridge<NeedsApproval>('tab-grants', { body: { profile } }),
};

/** These say what a job did, and leave its status as it was. */
const WITHIN_AN_ATTEMPT = ['tool', 'child', 'progress'];

export const movesAJob = ({ category, kind }: JournalEvent) => category === 'job' && !WITHIN_AN_ATTEMPT.includes(kind);

/** Dispatch, profiles, and what this tab's token may do. */
export function useBridgeStatus(): Resource<BridgeStatus> {
  const status = useLive(
    () => bridge.status(),
    (event) => movesAJob(event) || ['paused', 'unpaused', 'revoked_all', 'blocked', 'unblocked'].includes(event.kind),
  );
  useDeadlines(status.data.value?.profiles.map(({ limited_until }) => limited_until) ?? [], status.reload);
  return status;
}
