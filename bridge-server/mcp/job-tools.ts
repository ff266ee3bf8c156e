import { FINISHED } from '../../shared/jobs/job.ts';
import { type ServedTool, serveTool } from '../../shared/tools/feature-tool.ts';
import {
  jobControlTool,
  jobListTool,
  jobMessageTool,
  jobResultTool,
  jobStartTool,
  statusTool,
} from '../../shared/tools/job-tools.ts';
import type { Incoming } from '../http/route.ts';
import type { CallRoute } from '../http/route-calls.ts';

const FOLLOW = 'bridge_job_result waits for its answer.';

export const jobTools = (call: CallRoute): ServedTool<Incoming>[] => [
  serveTool(statusTool, async (_, request) => ({
    ...(await call(request, 'GET', 'status')),
    next_step: 'A job can run on any profile that is signed in.',
  })),
  serveTool(jobListTool, async (input, request) => ({
    ...(await call(request, 'GET', 'jobs', { input })),
    next_step: 'bridge_job_result gives the answer of one.',
  })),
  serveTool(jobResultTool, async ({ job_id: id, ...input }, request) => {
    const job = await call(request, 'GET', 'jobs/:id/result', { id, input });
    const isFinished = FINISHED.some((status) => status === job.status);
    return { job, next_step: `The job is ${job.status}.${isFinished ? '' : ' Call again with wait_seconds.'}` };
  }),
  serveTool(jobStartTool, async ({ idempotency_key, ...input }, request) => ({
    job: await call(request, 'POST', 'jobs', { input, idempotency_key }),
    next_step: FOLLOW,
  })),
  serveTool(jobMessageTool, async ({ job_id: id, idempotency_key, ...input }, request) => ({
    job: await call(request, 'POST', 'jobs/:id/messages', { id, input, idempotency_key }),
    next_step: FOLLOW,
  })),
  serveTool(jobControlTool, async ({ job_id: id, verb, idempotency_key }, request) => {
    const job = await call(request, 'POST', `jobs/:id/${verb}`, { id, idempotency_key });
    return { job, next_step: `The job is ${job.status}.` };
  }),
];
