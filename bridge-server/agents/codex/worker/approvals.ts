import * as z from 'zod';
import { asJson, fieldsOf, type PermissionPrompt } from '../../../../shared/permissions/prompt.ts';
import type { Cli } from '../../headless/cli.ts';
import type { AgentRun } from '../../worker.ts';
import { describeRequest, type Patches, patchItem } from '../approval-request.ts';
import { notice } from './turn.ts';

const requestSchema = z.object({
  id: z.union([z.string(), z.number()]),
  method: z.string(),
  params: z.looseObject({}),
});

const NO_ANSWER = { code: -32601, message: 'Nobody is there to answer.' };

function asItIs(tool: string, input: Record<string, unknown>): PermissionPrompt {
  return { tool, subject: '', fields: fieldsOf({ Input: asJson(input) }) };
}

/** Every request is answered, or the turn would wait for good. An approval covers one use. */
export function answerRequests(cli: Cli, { level, mayUse }: AgentRun): void {
  const patches: Patches = new Map();
  cli.on(notice('item/started', { item: patchItem }), ({ params: { item } }) => patches.set(item.id, item.changes));

  /** What cannot be shown exactly has no prompt. */
  async function decide(prompt: PermissionPrompt | undefined): Promise<string> {
    return level !== 'read_only' && (await mayUse(prompt)) ? 'accept' : 'decline';
  }

  async function resultOf({ method, params }: z.infer<typeof requestSchema>): Promise<object | undefined> {
    switch (method) {
      case 'item/commandExecution/requestApproval':
      case 'item/fileChange/requestApproval':
        return { decision: await decide(await describeRequest(method, params, patches)) };
      case 'item/permissions/requestApproval': {
        const { permissions, reason } = params;
        const decision = await decide(asItIs('request_permissions', { permissions, reason }));
        return { permissions: decision === 'accept' ? permissions : {}, scope: 'turn' };
      }
      case 'mcpServer/elicitation/request': {
        const { serverName, message, _meta: details } = params;
        const action = await decide(asItIs(`mcp__${serverName}`, { message, details }));
        return { action, content: null, _meta: null };
      }
    }
  }

  cli.on(requestSchema, async (request) => {
    const result = await resultOf(request);
    cli.send({ id: request.id, ...(result ? { result } : { error: NO_ANSWER }) });
  });
}
