import { parse } from '../../shared/parse.ts';
import { Refusal } from '../../shared/refusal.ts';
import { json } from '../http/app.ts';
import type { Incoming } from '../http/route.ts';
import { needsApproval } from '../jobs/admissions.ts';
import { requireMayStart } from '../jobs/job-access.ts';
import { viewJob } from '../jobs/job-routes.ts';
import type { Jobs } from '../jobs/service.ts';
import type { Core } from '../store/core.ts';
import { chatBody } from './chat-body.ts';
import { ignoredFields, jobInput, requireUsableSchema } from './job-input.ts';
import { profileFor } from './models.ts';
import { PAUSED } from './outcome.ts';
import { streamedReply, wholeReply } from './replies.ts';
import { createWaiting } from './waiting.ts';

const MOST_NAMED_FIELDS = 50;

/** POST /v1/chat/completions: admits a job, and delivers what it says. */
export function chatHandler(core: Core, jobs: Jobs) {
  const { admissions, profiles, queue } = jobs;
  const wait = createWaiting(core, jobs);

  const admit = admissions.define('chat completion', {
    input: chatBody,
    describe: (body) => ({
      title: `Send a chat to ${body.model}, as "${body.bridge.execution}"`,
      fields: [{ label: 'Agent receives', value: JSON.stringify(jobInput(body)) }],
      profiles: [profileFor(profiles, body.model).name],
    }),
    run(body, client, call) {
      const { execution: mode, background } = body.bridge;
      const spec = { ...jobInput(body), mode, background, client, profile: profileFor(profiles, body.model).name };
      if (!background && core.state.isPaused()) {
        throw new Refusal(PAUSED.code, PAUSED.message, 'Resume it, or queue the job with bridge.background.');
      }
      return { id: queue.create(spec, call).id };
    },
  });

  return async (request: Incoming): Promise<Response> => {
    const gone = request.signal();
    const { outgoing } = request.context.env;
    // How the answer is delivered is no part of what an Idempotency-Key stands for.
    const { stream, stream_options, ...body } = parse(chatBody, request.json, 'docs/openai-api.md lists the fields.');
    const profile = profileFor(profiles, body.model);
    requireMayStart(request.caller, body.bridge.execution, profile.name);
    await requireUsableSchema(body);

    const admitted = await admit(request, body);
    if (needsApproval(admitted)) return json(admitted, 202);
    const job = queue.find(admitted.id);
    outgoing.setHeader('X-Bridge-Job-Id', job.id);
    const ignored = ignoredFields(body).filter((field) => /^[\w.-]{1,64}$/.test(field));
    if (ignored.length) outgoing.setHeader('X-Bridge-Ignored', ignored.slice(0, MOST_NAMED_FIELDS).join(', '));
    if (body.bridge.background) return json(viewJob(job), 202);

    const reply = stream ? streamedReply(job, outgoing, stream_options?.include_usage ?? false) : wholeReply(job);
    const ended = new AbortController();
    if (reply.text && !gone.aborted) jobs.onText(job.id, reply.text, AbortSignal.any([gone, ended.signal]));
    const outcome = await wait(job, request.actor, gone).finally(() => ended.abort());
    return 'status' in outcome ? reply.fail(outcome) : reply.succeed(outcome);
  };
}
