import * as z from 'zod';
import type { ChildTask, FileChange, ToolObservation } from '../../../../shared/jobs/observation.ts';
import { label } from '../../../../shared/text.ts';
import type { Cli } from '../../headless/cli.ts';
import { patchItem } from '../approval-request.ts';

const item = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), id: z.string(), status: z.string().optional(), ...shape });

const toolSchema = z.discriminatedUnion('type', [
  item('commandExecution', {
    command: z.string(),
    aggregatedOutput: z.string().nullish(),
    exitCode: z.number().nullish(),
  }),
  item('fileChange', { changes: patchItem.shape.changes }),
  item('mcpToolCall', {
    server: z.string(),
    tool: z.string(),
    arguments: z.unknown(),
    result: z.object({ content: z.array(z.object({ text: z.string().optional() })) }).nullish(),
    error: z.object({ message: z.string() }).nullish(),
  }),
  item('webSearch', { query: z.string() }),
  item('imageView', { path: z.string() }),
]);

const itemNotice = <T>(item: z.ZodType<T>) =>
  z.object({ method: z.enum(['item/started', 'item/completed']), params: z.object({ item }) });

const ENDINGS: Record<string, ToolObservation['status']> = { completed: 'succeeded', declined: 'denied' };

/** For a file that is added or deleted, the "diff" is its text. */
function fileOf({ path, kind, diff }: z.infer<typeof patchItem>['changes'][number]): FileChange {
  if (kind.type === 'add') return { path, action: 'write', content: diff };
  return kind.type === 'delete' ? { path, action: 'delete' } : { path, action: 'edit', patch: diff };
}

function detailsOf(item: z.infer<typeof toolSchema>): Omit<ToolObservation, 'call_id' | 'status'> {
  switch (item.type) {
    case 'commandExecution': {
      const { command, aggregatedOutput, exitCode } = item;
      const ended = { stdout: aggregatedOutput ?? undefined, exit_code: exitCode ?? undefined };
      return { tool: 'exec_command', input: { command }, command, ...ended };
    }
    case 'fileChange':
      return {
        tool: 'apply_patch',
        input: { paths: item.changes.map(({ path }) => path) },
        files: item.changes.map(fileOf),
      };
    case 'mcpToolCall': {
      const stdout = item.result?.content.flatMap(({ text }) => text ?? []).join('\n');
      return { tool: `mcp__${item.server}__${item.tool}`, input: item.arguments, stdout, stderr: item.error?.message };
    }
    case 'webSearch':
      return { tool: 'web_search', input: { query: item.query } };
    case 'imageView':
      return { tool: 'view_image', input: { path: item.path }, files: [{ path: item.path, action: 'read' }] };
  }
}

/** Reports each tool as it starts and ends, a subagent's too. */
export function observeTools(cli: Cli, onTool: (observation: ToolObservation) => void): void {
  cli.on(itemNotice(toolSchema), ({ method, params: { item } }) => {
    const status = method === 'item/started' ? 'started' : (ENDINGS[item.status ?? 'completed'] ?? 'failed');
    onTool({ call_id: item.id, status, ...detailsOf(item) });
  });
}

const agentsSchema = z.discriminatedUnion('type', [
  item('subAgentActivity', { kind: z.string(), agentThreadId: z.string(), agentPath: z.string() }),
  item('collabAgentToolCall', {
    prompt: z.string().nullish(),
    agentsStates: z.record(z.string(), z.object({ status: z.string() })),
  }),
]);

const CHILD_STATUS: Record<string, ChildTask['status']> = {
  pendingInit: 'running',
  started: 'running',
  running: 'running',
  completed: 'succeeded',
  errored: 'failed',
  interrupted: 'failed',
};

export function observeChildren(cli: Cli, onChild: (task: ChildTask) => void): void {
  const known = new Map<string, ChildTask>();
  function report(id: string, description: string, state: string): void {
    const [status, before] = [CHILD_STATUS[state], known.get(id)];
    if (!status || status === before?.status) return;
    const task = { id, description: before?.description ?? label(description), status };
    known.set(id, task);
    onChild(task);
  }
  cli.on(itemNotice(agentsSchema), ({ params: { item } }) => {
    if (item.type === 'subAgentActivity') report(item.agentThreadId, item.agentPath, item.kind);
    else for (const [id, { status }] of Object.entries(item.agentsStates)) report(id, item.prompt ?? '', status);
  });
}
