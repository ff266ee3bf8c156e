import { type ServedTool, serveTool } from '../../shared/tools/feature-tool.ts';
import {
  workflowControlTool,
  workflowListTool,
  workflowResultTool,
  workflowStartTool,
} from '../../shared/tools/workflow-tools.ts';
import type { Incoming } from '../http/route.ts';
import type { CallRoute } from '../http/route-calls.ts';

const aboutRun = (run: Record<string, unknown>) => ({
  run,
  next_step: `The run is ${run.status}. bridge_workflow_result follows it, and bridge_job_result gives a step's answer.`,
});

export const workflowTools = (call: CallRoute): ServedTool<Incoming>[] => [
  serveTool(workflowListTool, async (input, request) => ({
    ...(await call(request, 'GET', 'admin/templates')),
    ...(await call(request, 'GET', 'workflow-runs', { input })),
    next_step: 'bridge_workflow_start runs a template.',
  })),
  serveTool(workflowStartTool, async ({ template_id: templateId, inputs, idempotency_key }, request) =>
    aboutRun(await call(request, 'POST', 'workflow-runs', { input: { templateId, inputs }, idempotency_key })),
  ),
  serveTool(workflowResultTool, async ({ run_id: id, ...input }, request) =>
    aboutRun(await call(request, 'GET', 'workflow-runs/:id', { id, input })),
  ),
  serveTool(workflowControlTool, async ({ run_id: id, verb, idempotency_key }, request) =>
    aboutRun(await call(request, 'POST', `workflow-runs/:id/${verb}`, { id, idempotency_key })),
  ),
];
