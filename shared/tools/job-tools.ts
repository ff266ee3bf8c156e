import * as z from 'zod';
import { JOB_MODES } from '../jobs/job.ts';
import { VERBS } from '../jobs/transitions.ts';
import { declareTool } from './feature-tool.ts';
import { idempotency_key, job_id, paging, wait_seconds } from './fields.ts';

export const statusTool = declareTool({
  name: 'bridge_status',
  title: 'See what can run',
  description: 'Lists the job profiles with who pays for each, the connected hosts, and whether the relay is paused.',
  annotations: { readOnlyHint: true, untrustedContentHint: true },
  scope: 'read',
  input: z.strictObject({}),
});

export const jobListTool = declareTool({
  name: 'bridge_job_list',
  title: 'List jobs',
  description: 'Lists your jobs, newest first.',
  annotations: { readOnlyHint: true, untrustedContentHint: true },
  scope: 'read',
  input: z.strictObject(paging),
});

export const jobResultTool = declareTool({
  name: 'bridge_job_result',
  title: 'Follow a job',
  description: "Gives a job's status, and its answer or error. It returns as soon as the job finishes.",
  annotations: { readOnlyHint: true, untrustedContentHint: true },
  scope: 'read',
  input: z.strictObject({ job_id, wait_seconds }),
});

export const jobStartTool = declareTool({
  name: 'bridge_job_start',
  title: 'Start a job',
  description: "Queues work for one of the person's coding agents. A native job needs a token that names its profile.",
  annotations: { consequentialHint: true, untrustedContentHint: true },
  scope: 'submit',
  alsoScope: 'read',
  input: z.strictObject({
    prompt: z.string().describe('What to do.'),
    title: z.string().optional().describe('Its name in lists.'),
    profile: z.string().optional().describe('A profile from bridge_status. By default, "default".'),
    mode: z
      .enum(JOB_MODES)
      .optional()
      .describe('A native coding job (the default), one completion without tools, or a conversation for a host.'),
    idempotency_key,
  }),
});

export const jobMessageTool = declareTool({
  name: 'bridge_job_message',
  title: 'Follow up on a job',
  description: 'Sends a job another message. A finished job is queued again, and a running one takes it next.',
  annotations: { consequentialHint: true, untrustedContentHint: true },
  scope: 'submit',
  alsoScope: 'read',
  input: z.strictObject({ job_id, text: z.string().describe('The message.'), idempotency_key }),
});

export const jobControlTool = declareTool({
  name: 'bridge_job_control',
  title: 'Steer a job',
  description: 'Pauses, resumes, cancels or retries a job.',
  annotations: { consequentialHint: true, untrustedContentHint: true },
  scope: 'submit',
  alsoScope: 'read',
  input: z.strictObject({
    job_id,
    verb: z.enum(VERBS).describe('Resuming continues its session. Retrying starts a new one.'),
    idempotency_key,
  }),
});
