import * as z from 'zod';
import { asJson, fieldsOf, type PermissionPrompt } from '../../../../shared/permissions/prompt.ts';
import type { Ending, Voice } from '../../headless/driver.ts';
import type { AgentRun } from '../../worker.ts';
import type { AppServer } from '../app-server.ts';
import { describeRequest, type Patches, patchItem } from '../approval-request.ts';
import { POLICY_BY_LEVEL } from '../permissions.ts';
import { observeChildren, observeTools } from './tools.ts';
import { dataUrl, requireSignIn, takeTurn, threadSchema } from './turn.ts';

const requestSchema = z.object({
  id: z.union([z.string(), z.number()]),
  method: z.string(),
  params: z.looseObject({}),
});
const patchStarted = z.object({ method: z.literal('item/started'), params: z.object({ item: patchItem }) });

/** Every request is answered, or the turn would wait for good. An approval covers one use. */
function answerRequests({ cli }: AppServer, job: AgentRun) {
  const patches: Patches = new Map();
  cli.on(patchStarted, ({ params: { item } }) => void patches.set(item.id, item.changes));
  // What cannot be shown exactly is not allowed.
  const may = async (prompt: PermissionPrompt | undefined) =>
    job.level !== 'read_only' && prompt !== undefined && job.mayUse(prompt);
  const asItIs = (tool: string, input: Record<string, unknown>) => ({
    tool,
    subject: '',
    fields: fieldsOf({ Input: asJson(input) }),
  });
  const decision = (isAllowed: boolean) => (isAllowed ? 'accept' : 'decline');

  async function resultOf({ method, params }: z.infer<typeof requestSchema>): Promise<object | undefined> {
    const { reason, permissions, serverName, message, _meta: details } = params;
    switch (method) {
      case 'item/commandExecution/requestApproval':
      case 'item/fileChange/requestApproval':
        return { decision: decision(await may(await describeRequest(method, params, patches))) };
      case 'item/permissions/requestApproval': {
        const isAllowed = await may(asItIs('request_permissions', { permissions, reason }));
        return { permissions: isAllowed ? permissions : {}, scope: 'turn' };
      }
      case 'mcpServer/elicitation/request':
        return {
          action: decision(await may(asItIs(`mcp__${serverName}`, { message, details }))),
          content: null,
          _meta: null,
        };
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
  observeTools(cli, job.onTool);
  answerRequests(server, job);
  observeChildren(cli, job.onChild);
  const input = [
    ...job.images.map((image) => ({ type: 'image', url: dataUrl(image) })),
    { type: 'text', text: job.prompt, text_elements: [] },
  ];
  return takeTurn(server, thread.id, { input }, voice);
}
