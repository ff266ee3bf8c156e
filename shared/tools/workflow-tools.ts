import * as z from 'zod';
import { RUN_VERBS } from '../workflows/run.ts';
import { declareTool } from './feature-tool.ts';
import { idempotency_key, paging, wait_seconds } from './fields.ts';

const run_id = z.string().max(64).describe("The run's id.");
const access = { scope: 'workflows', alsoScope: 'read' } as const;

export const workflowListTool = declareTool({
  name: 'bridge_workflow_list',
  title: 'List workflows',
  description: "Lists the person's workflow templates with their inputs, and your runs, newest first.",
  annotations: { readOnlyHint: true, untrustedContentHint: true },
  ...access,
  input: z.strictObject(paging),
});

export const workflowStartTool = declareTool({
  name: 'bridge_workflow_start',
  title: 'Start a workflow',
  description: 'Starts a run of a template. Each of its steps becomes a job.',
  annotations: { consequentialHint: true, untrustedContentHint: true },
  ...access,
  input: z.strictObject({
    template_id: z.string().describe('A template from bridge_workflow_list.'),
    inputs: z.record(z.string(), z.string()).default({}).describe("The template's inputs, by name."),
    idempotency_key,
  }),
});

export const workflowResultTool = declareTool({
  name: 'bridge_workflow_result',
  title: 'Follow a workflow',
  description: "Gives a run's status and the job of each step. It returns as soon as the run changes.",
  annotations: { readOnlyHint: true, untrustedContentHint: true },
  ...access,
  input: z.strictObject({ run_id, wait_seconds }),
});

export const workflowControlTool = declareTool({
  name: 'bridge_workflow_control',
  title: 'Steer a workflow',
  description: 'Pauses, resumes or cancels a run.',
  annotations: { consequentialHint: true, untrustedContentHint: true },
  ...access,
  input: z.strictObject({ run_id, verb: z.enum(RUN_VERBS).describe('What to do.'), idempotency_key }),
});
