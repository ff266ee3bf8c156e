import * as z from 'zod';
import type { JobAudit, JobDetail, JobMessages, JobView } from '../../shared/jobs/api.ts';
import { singleTurn } from '../../shared/jobs/completion.ts';
import { FINISHED, JOB_MODES, type Job, jobKey } from '../../shared/jobs/job.ts';
import { clientOf, seesAllJobs } from '../../shared/jobs/privacy.ts';
import { verbsFor } from '../../shared/jobs/transitions.ts';
import { json } from '../http/app.ts';
import { requireAccess } from '../http/guard.ts';
import { get, type Incoming, post, type Route } from '../http/route.ts';
import type { Core } from '../store/core.ts';
import { type Admissions, needsApproval } from './admissions.ts';
import { ownJob, requireMayStart } from './job-access.ts';
import type { JobTable, Page } from './job-table.ts';
import type { Profiles } from './profiles.ts';
import { type Queue, withoutSecrets } from './queue.ts';
import type { Runner } from './runner.ts';

const PROMPT_LIMIT = 1_000_000;
const BODY_LIMIT = 4 * 1024 * 1024;

const text = z
  .string()
  .max(PROMPT_LIMIT)
  .refine((value) => value.trim() !== '', 'Expected some text');
const newJob = z.object({
  prompt: text,
  title: z.string().max(200).optional(),
  profile: z.string().max(64).default('default'),
  mode: z.enum(JOB_MODES).default('agent'),
});
const paging = z.object({
  limit: z.coerce.number().int().min(1).max(200).default(50),
  after: z.string().max(64).optional(),
  order: z.enum(['asc', 'desc']).default('desc'),
});
const restart = z.object({ id: z.string(), verb: z.enum(['resume', 'retry']) });

const MODE_WORDS = { agent: 'a native coding job', inference: 'a completion', channel: 'a host conversation' };

interface Parts {
  core: Core;
  table: JobTable;
  queue: Queue;
  profiles: Profiles;
  runner: Runner;
  admissions: Admissions;
}

export const viewJob = (job: Job): JobView => ({ ...job, verbs: verbsFor(job) });

/** One page of what the caller may see, and the `after` of the next. */
export function ownPage<Row extends { id: string }>({ caller, query }: Incoming, read: (page: Page) => Row[]) {
  const { limit, ...page } = query(paging);
  const rows = read({ ...page, limit: limit + 1, client: seesAllJobs(caller) ? null : clientOf(caller) });
  return { found: rows.slice(0, limit), next: rows.length > limit ? rows[limit - 1]?.id : null };
}

export function jobRoutes({ core, table, queue, profiles, runner, admissions }: Parts): Route[] {
  const jobOf = ({ caller, param }: Incoming) => ownJob(queue, caller, param('id'));
  const attemptsOf = ({ id }: Job) => table.attempts(id).map(({ fence: _fence, process: _process, ...shown }) => shown);
  const resultOf = (job: Job) => (job.status === 'succeeded' ? (table.bulk(job.id, 'result') ?? null) : null);

  function termsOf(title: string, name: string, label: string, value: string) {
    const fields = [
      { label: 'Profile', value: profiles.describe(name) },
      { label, value },
    ];
    return { title, fields, profiles: [name] };
  }

  const admitJob = admissions.define('start job', {
    input: newJob,
    describe: ({ mode, profile, prompt }) => termsOf(`Start ${MODE_WORDS[mode]}`, profile, 'Agent receives', prompt),
    run({ prompt, ...spec }, client, call) {
      const input = spec.mode === 'inference' ? { request: singleTurn(prompt) } : { prompt };
      return { id: queue.create({ ...spec, ...input, client, background: true }, call).id };
    },
  });
  const admitFollowUp = admissions.define('follow up', {
    input: z.object({ id: z.string(), text }),
    describe: ({ id, text }) =>
      termsOf(`Follow up on "${queue.find(id).title}"`, queue.find(id).profile, 'Agent receives', text),
    run: ({ id, text }, _, call) => ({ id: queue.followUp(id, text, call).id }),
  });
  const admitRestart = admissions.define('restart job', {
    input: restart,
    describe({ id, verb }) {
      const { title, profile } = queue.find(id);
      const effect =
        verb === 'retry' ? 'It starts a new session, and may repeat what it did' : 'It continues its session';
      return termsOf(`${verb === 'retry' ? 'Retry' : 'Resume'} "${title}"`, profile, 'Then', effect);
    },
    run: ({ id, verb }, _, call) => ({ id: queue.command(id, verb, call).id }),
  });

  const answer = (admitted: { id: string } | object, status: number) =>
    'id' in admitted && !needsApproval(admitted) ? json(viewJob(queue.find(admitted.id)), status) : json(admitted, 202);

  function startable(request: Incoming): Job {
    const job = jobOf(request);
    requireMayStart(request.caller, job.mode, job.profile);
    return job;
  }

  const routes: Route[] = [
    get('/v1/bridge/jobs', 'read', (request) => {
      const { found, next } = ownPage(request, table.page);
      return { jobs: found.map(viewJob), next };
    }),
    post('/v1/bridge/jobs', 'read', async (request) => {
      const input = request.body(newJob);
      requireMayStart(request.caller, input.mode, input.profile);
      return answer(await admitJob(request, input), 202);
    }),

    get('/v1/bridge/jobs/:id', 'read', (request): JobDetail => {
      const job = jobOf(request);
      return { ...viewJob(job), partial: runner.partial(job.id), result: resultOf(job) };
    }),
    get('/v1/bridge/jobs/:id/result', 'read', async (request) => {
      const { wait_seconds } = request.query(z.object({ wait_seconds: z.coerce.number().min(0).max(120).default(0) }));
      const isFinished = () => FINISHED.includes(jobOf(request).status);
      await core.journal.waitWhile(() => !isFinished(), wait_seconds, request.signal());
      const job = jobOf(request);
      return json(
        { id: job.id, status: job.status, result: resultOf(job), error: job.error },
        isFinished() ? 200 : 202,
      );
    }),
    get('/v1/bridge/jobs/:id/attempts', 'read', (request) => ({ attempts: attemptsOf(jobOf(request)) })),
    get('/v1/bridge/jobs/:id/messages', 'read', (request): JobMessages => {
      const { id } = jobOf(request);
      const stored = table.bulk(id, 'request');
      const messages = stored?.messages.map((message) =>
        'images' in message ? { ...message, images: message.images.map((image) => ({ ...image, data: '' })) } : message,
      );
      return { messages: table.messages(id), request: stored && messages ? { ...stored, messages } : null };
    }),
    get('/v1/bridge/jobs/:id/tools', 'read', (request) => {
      const { after } = request.query(z.object({ after: z.coerce.number().int().default(0) }));
      const query = { session_key: jobKey(jobOf(request).id), kinds: ['tool'], since_id: after, limit: 500 };
      return { tools: core.state.events({ ...query, categories: ['job'] }) };
    }),
    get('/v1/bridge/jobs/:id/audit', 'read', (request): JobAudit => {
      const job = jobOf(request);
      const messages = table.messages(job.id).map((message) => ({ ...message, text: withoutSecrets(message.text) }));
      return { job, attempts: attemptsOf(job), messages, observations: core.journal.events.keptAbout(jobKey(job.id)) };
    }),

    post('/v1/bridge/jobs/:id/messages', 'read', async (request) =>
      answer(await admitFollowUp(request, { id: startable(request).id, ...request.body(z.object({ text })) }), 202),
    ),
    ...restart.shape.verb.options.map((verb) =>
      post(`/v1/bridge/jobs/:id/${verb}`, 'read', async (request) =>
        answer(await admitRestart(request, { id: startable(request).id, verb }), 200),
      ),
    ),
    // Stopping work needs no consent.
    ...(['pause', 'cancel'] as const).map((verb) =>
      post(`/v1/bridge/jobs/:id/${verb}`, 'read', async (request) => {
        if (!request.caller?.scopes.includes('submit')) requireAccess(request.caller, 'control', false);
        return core.decide(request.actor, (call) => ({
          value: viewJob(queue.command(jobOf(request).id, verb, call)),
          changes: {},
        }));
      }),
    ),

    get('/v1/bridge/requests/:id', 'read', (request) => admissions.outcome(request, request.param('id'))),
    post('/v1/bridge/tab-grants', 'control', async (request) => {
      const { name } = profiles.require(request.body(z.object({ profile: z.string() })).profile);
      return json(await admissions.askForGrant(request, name), 202);
    }),
  ];
  return routes.map((route) => ({ ...route, bodyLimit: BODY_LIMIT }));
}
