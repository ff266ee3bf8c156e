import * as z from 'zod';
import type { ToolObservation } from '../../../../shared/jobs/observation.ts';
import type { Ending, Voice } from '../../headless/driver.ts';
import type { AgentRun } from '../../worker.ts';
import type { AppServer } from '../app-server.ts';
import { POLICY_BY_LEVEL } from '../permissions.ts';
import { observeChildren, observeTools } from './tools.ts';
import { dataUrl, requireSignIn, takeTurn, threadSchema } from './turn.ts';

const requestSchema = z.object({
  id: z.union([z.string(), z.number()]),
  method: z.string(),
  params: z.looseObject({ itemId: z.string().default(''), command: z.string().nullish() }),
});

/** Every request is answered, or the turn would wait for good. An approval covers one use. */
function answerRequests({ cli }: AppServer, job: AgentRun, session_id: string, open: Map<string, ToolObservation>) {
  const may = (tool_name: string, tool_input: object) =>
    job.level !== 'read_only' &&
    job.mayUse({ hook_event_name: 'PermissionRequest', session_id, cwd: job.cwd, tool_name, tool_input });
  const decision = (isAllowed: boolean) => (isAllowed ? 'accept' : 'decline');

  async function resultOf({ method, params }: z.infer<typeof requestSchema>): Promise<object | undefined> {
    const { itemId, command, reason, cwd, networkApprovalContext: network, permissions } = params;
    const description = reason ?? undefined;
    switch (method) {
      case 'item/commandExecution/requestApproval': {
        const input = {
          command: command ?? open.get(itemId)?.command,
          description,
          cwd,
          network: network ?? undefined,
        };
        return { decision: decision(await may('Bash', input)) };
      }
      case 'item/fileChange/requestApproval': {
        const files = open.get(itemId)?.files ?? [];
        const patch = files.map(
          ({ action, path, patch, content }) => `*** ${action} ${path}\n${patch ?? content ?? ''}`,
        );
        return { decision: decision(await may('apply_patch', { command: patch.join('\n'), description })) };
      }
      case 'item/permissions/requestApproval': {
        const isAllowed = await may('request_permissions', { permissions, description });
        return { permissions: isAllowed ? permissions : {}, scope: 'turn' };
      }
      case 'mcpServer/elicitation/request': {
        const input = { description: params.message, details: params._meta };
        return { action: decision(await may(`mcp__${params.serverName}`, input)), content: null, _meta: null };
      }
    }
  }

  cli.on(requestSchema, async (request) => {
    const result = await resultOf(request);
    cli.send({ id: request.id, ...(result ? { result } : { error: { code: -32601, message: 'Nobody can answer.' } }) });
  });
}

export async function run(server: AppServer, job: AgentRun, voice: Voice): Promise<Ending> {
  const { cli, ask } = server;
  const { cwd, model, resume } = job;
  const {
    sandbox: { type, ...details },
    approval,
    reviewer,
  } = POLICY_BY_LEVEL[job.level];
  // Everything is named, since the config or the session may allow more than the job does.
  const config = { sandbox_workspace_write: details };
  const settings = { cwd, model, sandbox: type, approvalPolicy: approval, approvalsReviewer: reviewer, config };
  await requireSignIn(ask);
  const { thread } = await (resume
    ? ask('thread/resume', { ...settings, threadId: resume, excludeTurns: true }, threadSchema)
    : ask('thread/start', settings, threadSchema));
  await job.onSession(thread.id);
  answerRequests(server, job, thread.id, observeTools(cli, job.onTool));
  observeChildren(cli, job.onChild);
  const input = [
    ...job.images.map((image) => ({ type: 'image', url: dataUrl(image) })),
    { type: 'text', text: job.prompt, text_elements: [] },
  ];
  return takeTurn(server, thread.id, { input }, voice);
}
