import * as z from 'zod';
import { withoutSecrets } from '../../shared/conversation/redact.ts';
import type { JobAudit, JobDetail, JobMessages, JobView } from '../../shared/jobs/api.ts';
import { FINISHED, type Job, jobKey } from '../../shared/jobs/job.ts';
import { clientOf, seesAllJobs } from '../../shared/jobs/privacy.ts';
import { verbsFor } from '../../shared/jobs/transitions.ts';
import { json } from '../http/app.ts';
import { get, type Incoming, type Route, waitQuery } from '../http/route.ts';
import { ownJob } from './job-access.ts';
import type { Page } from './job-table.ts';
import type { QueueParts } from './parts.ts';
import type { Runner } from './runner.ts';

const paging = z.object({
  limit: z.coerce.number().int().min(1).max(200).default(50),
  after: z.string().max(64).optional(),
  order: z.enum(['asc', 'desc']).default('desc'),
});

export const viewJob = (job: Job): JobView => ({ ...job, verbs: verbsFor(job) });

/** One page of what the caller may see, and the `after` of the next. */
export function ownPage<Row extends { id: string }>({ caller, query }: Incoming, read: (page: Page) => Row[]) {
  const { limit, ...page } = query(paging);
  const rows = read({ ...page, limit: limit + 1, client: seesAllJobs(caller) ? null : clientOf(caller) });
  return { found: rows.slice(0, limit), next: rows.length > limit ? rows[limit - 1]?.id : null };
}

function redactAll<T>(value: T): T {
  return JSON.parse(JSON.stringify(value, (_, part) => (typeof part === 'string' ? withoutSecrets(part) : part)));
}

export function jobRoutes({ core, table, queue }: QueueParts, runner: Runner): Route[] {
  const jobOf = ({ caller, param }: Incoming) => ownJob(queue, caller, param('id'));
  const attemptsOf = ({ id }: Job) => table.attempts(id).map(({ fence: _fence, process: _process, ...shown }) => shown);
  const resultOf = (job: Job) => (job.status === 'succeeded' ? (table.bulk(job.id, 'result') ?? null) : null);

  /** Without the images' bytes. */
  function messagesOf({ id }: Job): JobMessages {
    const stored = table.bulk(id, 'request');
    const messages = stored?.messages.map((message) =>
      'images' in message ? { ...message, images: message.images.map((image) => ({ ...image, data: '' })) } : message,
    );
    return { messages: table.messages(id), request: stored && messages ? { ...stored, messages } : null };
  }

  return [
    get('/v1/bridge/jobs', 'read', (request) => {
      const { found, next } = ownPage(request, table.page);
      return { jobs: found.map(viewJob), next };
    }),

    get('/v1/bridge/jobs/:id', 'read', (request): JobDetail => {
      const job = jobOf(request);
      return { ...viewJob(job), partial: runner.partial(job.id), result: resultOf(job) };
    }),
    get('/v1/bridge/jobs/:id/result', 'read', async (request) => {
      const { wait_seconds } = request.query(waitQuery);
      const isFinished = () => FINISHED.includes(jobOf(request).status);
      await core.journal.waitWhile(() => !isFinished(), wait_seconds, request.signal());
      const job = jobOf(request);
      return json(
        { id: job.id, status: job.status, result: resultOf(job), error: job.error },
        isFinished() ? 200 : 202,
      );
    }),
    get('/v1/bridge/jobs/:id/attempts', 'read', (request) => ({ attempts: attemptsOf(jobOf(request)) })),
    get('/v1/bridge/jobs/:id/messages', 'read', (request) => messagesOf(jobOf(request))),
    get('/v1/bridge/jobs/:id/tools', 'read', (request) => {
      const { after } = request.query(z.object({ after: z.coerce.number().int().default(0) }));
      const query = { session_key: jobKey(jobOf(request).id), kinds: ['tool'], since_id: after, limit: 500 };
      return { tools: core.state.events({ ...query, categories: ['job'] }) };
    }),
    get('/v1/bridge/jobs/:id/audit', 'read', (request): JobAudit => {
      const job = jobOf(request);
      const said = redactAll({ ...messagesOf(job), result: resultOf(job) });
      return { job, attempts: attemptsOf(job), ...said, observations: core.journal.events.keptAbout(jobKey(job.id)) };
    }),
  ];
}
