import * as z from 'zod';
import { singleTurn } from '../../shared/jobs/completion.ts';
import { JOB_MODES, type Job } from '../../shared/jobs/job.ts';
import { promptOf } from '../../shared/jobs/prompt.ts';
import { obey } from '../../shared/jobs/transitions.ts';
import { json } from '../http/app.ts';
import { requireAccess } from '../http/guard.ts';
import { get, type Incoming, post, type Route } from '../http/route.ts';
import { type Admissions, needsApproval } from './admissions.ts';
import { ownJob, requireMayChooseFolder, requireMayStart, shellFolder } from './job-access.ts';
import { viewJob } from './job-routes.ts';
import type { QueueParts } from './parts.ts';
import { describeWork } from './profiles.ts';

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
  from: shellFolder,
});
const restart = z.object({ id: z.string(), verb: z.enum(['resume', 'retry']) });

const MODE_WORDS = { agent: 'a native coding job', inference: 'a completion', channel: 'a host conversation' };

/** The routes that start, steer and stop jobs. */
export function commandRoutes({ core, table, queue, profiles }: QueueParts, admissions: Admissions): Route[] {
  const jobOf = ({ caller, param }: Incoming) => ownJob(queue, caller, param('id'));

  function termsOf(title: string, name: string, work: string, prompt: string | undefined) {
    const receives = prompt === undefined ? [] : [{ label: 'Agent receives', value: prompt }];
    return { title, fields: [{ label: 'Profile', value: work }, ...receives], profiles: [name] };
  }

  /** A job keeps its own route and directory, whatever its profile says by now, and may hold text that it has not sent. */
  function termsToContinue(title: string, job: Job, more: string[] = []) {
    const work = describeWork({ ...job.route, name: job.profile, directory: job.directory });
    const added = more.map((text) => ({ role: 'user' as const, text, queued: true }));
    const prompt = job.mode === 'inference' ? undefined : promptOf(job, [...table.messages(job.id), ...added]);
    return termsOf(`${title} "${job.title}"`, job.profile, work, prompt);
  }

  const admitJob = admissions.define('start job', {
    input: newJob,
    describe: ({ mode, profile, prompt }) =>
      termsOf(`Start ${MODE_WORDS[mode]}`, profile, profiles.describe(profile), prompt),
    run({ prompt, ...spec }, client, call) {
      const input = spec.mode === 'inference' ? { request: singleTurn(prompt) } : { prompt };
      return { id: queue.create({ ...spec, ...input, client, background: true }, call).id };
    },
  });
  const admitFollowUp = admissions.define('follow up', {
    input: z.object({ id: z.string(), text }),
    describe: ({ id, text }) => termsToContinue('Follow up on', queue.find(id), [text]),
    run: ({ id, text }, _, call) => ({ id: queue.followUp(id, text, call).id }),
  });
  const admitRestart = admissions.define('restart job', {
    input: restart,
    describe({ id, verb }) {
      const isRetry = verb === 'retry';
      const terms = termsToContinue(isRetry ? 'Retry' : 'Resume', obey(queue.find(id), verb));
      const value = isRetry ? 'It starts a new session, and may repeat what it did' : 'It continues its session';
      return { ...terms, fields: [...terms.fields, { label: 'Then', value }] };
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
    post('/v1/bridge/jobs', 'read', async (request) => {
      const input = request.body(newJob);
      requireMayStart(request.caller, input.mode, input.profile);
      requireMayChooseFolder(request.caller, input.from);
      return answer(await admitJob(request, input), 202);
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
