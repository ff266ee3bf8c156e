import * as z from 'zod';
import type { ChildTask, FileChange, ToolObservation } from '../../../../shared/jobs/observation.ts';
import type { Cli } from '../../headless/cli.ts';
import { contentSchema, textOf } from '../lines.ts';
import { blocksFrom, toolUseSchema } from './stream.ts';

const text = z.string().optional().catch(undefined);

const inputSchema = z
  .object({ command: text, file_path: text, notebook_path: text, content: text, old_string: text, new_string: text })
  .catch({});

const hunkSchema = z.object({
  oldStart: z.number(),
  oldLines: z.number(),
  newStart: z.number(),
  newLines: z.number(),
  lines: z.array(z.string()),
});

const detailSchema = z
  .object({
    stdout: text,
    stderr: text,
    file: z.object({ content: text }).optional(),
    structuredPatch: z.array(hunkSchema).optional(),
  })
  .catch({});

const resultsSchema = blocksFrom(
  'user',
  z.object({ tool_use_id: z.string(), content: contentSchema.catch([]), is_error: z.boolean().default(false) }),
).extend({
  tool_use_result: detailSchema,
  tool_result_meta: z
    .array(z.object({ id: z.string(), permission_decision: z.object({ decision: z.string() }).optional() }))
    .catch([]),
});

const denialSchema = z.object({ subtype: z.literal('permission_denied'), tool_use_id: z.string() });

const ACTIONS: Record<string, FileChange['action']> = {
  Read: 'read',
  Write: 'write',
  Edit: 'edit',
  NotebookEdit: 'edit',
};

// "Error: No such tool available: Write. Write is disabled for this session"
const WITHHELD = /No such tool available: (?:Edit|Write|NotebookEdit)\b/;

function patchOf(hunks: z.infer<typeof hunkSchema>[] = []): string | undefined {
  const lines = hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines,
  ]);
  return lines.length ? `${lines.join('\n')}\n` : undefined;
}

function started({ id, name, input }: z.infer<typeof toolUseSchema>): ToolObservation {
  const {
    command,
    file_path,
    notebook_path,
    content,
    old_string: before,
    new_string: after,
  } = inputSchema.parse(input);
  const [path, action] = [file_path ?? notebook_path, ACTIONS[name]];
  const fragments = before === undefined || after === undefined ? undefined : [{ before, after }];
  const files = path && action ? [{ path, action, content, fragments }] : undefined;
  return { call_id: id, tool: name, status: 'started', input, command, files };
}

/** Reports each tool as it starts and ends, a subagent's too. The calls whose ids are put in the set count as denied. */
export function observeTools(cli: Cli, onTool: (observation: ToolObservation) => void): Set<string> {
  const open = new Map<string, ToolObservation>();
  const denied = new Set<string>();
  cli.on(denialSchema, ({ tool_use_id }) => denied.add(tool_use_id));
  cli.on(blocksFrom('assistant', toolUseSchema), ({ message }) => {
    for (const call of message.content.map(started)) {
      open.set(call.call_id, call);
      onTool(call);
    }
  });
  cli.on(resultsSchema, ({ message, tool_use_result: detail, tool_result_meta }) => {
    for (const { id, permission_decision } of tool_result_meta) {
      if (permission_decision?.decision === 'reject') denied.add(id);
    }
    for (const { tool_use_id, content, is_error } of message.content) {
      const call = open.get(tool_use_id);
      if (!call) continue;
      open.delete(tool_use_id);
      const output = textOf(content);
      if (is_error) {
        const [heading = '', code] = /^Exit code (\d+)\n?/.exec(output) ?? [];
        const status = denied.has(tool_use_id) || WITHHELD.test(output) ? 'denied' : 'failed';
        onTool({ ...call, status, stderr: output.slice(heading.length), exit_code: code ? Number(code) : undefined });
        continue;
      }
      const patch = patchOf(detail.structuredPatch);
      const files = call.files?.map((file) => ({ ...file, content: detail.file?.content ?? file.content, patch }));
      const stdout = detail.stdout ?? (detail.file ? undefined : output);
      onTool({ ...call, status: 'succeeded', stdout, stderr: detail.stderr, files });
    }
  });
  return denied;
}

const taskSchema = z.object({
  type: z.literal('system'),
  subtype: z.enum(['task_started', 'task_notification']),
  task_id: z.string(),
  task_type: text,
  description: text,
  status: text,
});

export function observeChildren(cli: Cli, onChild: (task: ChildTask) => void): void {
  const descriptions = new Map<string, string>();
  cli.on(taskSchema, ({ subtype, task_id: id, task_type, description: given, status }) => {
    // A slow command is a task too.
    if (subtype === 'task_started' && task_type !== 'local_bash') descriptions.set(id, given ?? '');
    const description = descriptions.get(id);
    if (description === undefined) return;
    const ended = status === 'completed' ? 'succeeded' : 'failed';
    onChild({ id, description, status: subtype === 'task_started' ? 'running' : ended });
  });
}
