import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import * as z from 'zod';
import { asJson, DIFF, fieldsOf, type PermissionPrompt } from '../../../shared/permissions/prompt.ts';
import { unifiedDiff } from '../unified-diff.ts';

const LARGEST_FILE = 2 * 1024 * 1024;

const bashInput = z.looseObject({
  command: z.string(),
  description: z.string().optional(),
  dangerouslyDisableSandbox: z.boolean().optional(),
});
// Strict, as a diff would not show what a further field does.
const writeInput = z.strictObject({ file_path: z.string(), content: z.string() });
const editInput = z.strictObject({
  file_path: z.string(),
  old_string: z.string().min(1),
  new_string: z.string(),
  replace_all: z.boolean().optional(),
});

export interface ToolCall {
  tool_name: string;
  tool_input: Record<string, unknown>;
  cwd: string;
  agent_type?: string;
}

type Details = { subject: string; values: Parameters<typeof fieldsOf>[0] };

function commandDetails({ tool_name, tool_input, cwd }: ToolCall): Details | undefined {
  const input = tool_name === 'Bash' && bashInput.safeParse(tool_input).data;
  if (!input) return undefined;
  const { command, description, dangerouslyDisableSandbox, ...rest } = input;
  const Sandbox = dangerouslyDisableSandbox ? 'Runs outside the sandbox' : null;
  const values = { Command: command, Directory: cwd, Sandbox, Options: asJson(rest), 'Agent says': description };
  return { subject: command, values };
}

/** Null for a file that is not there. Undefined for one that cannot be compared. */
async function textOf(path: string): Promise<string | null | undefined> {
  try {
    const info = await stat(path);
    return info.isFile() && info.size <= LARGEST_FILE ? await readFile(path, 'utf8') : undefined;
  } catch (error) {
    return error instanceof Error && 'code' in error && error.code === 'ENOENT' ? null : undefined;
  }
}

/** Undefined unless the match is plain: Claude Code also matches across kinds of quotes and line endings. */
function edited(before: string | null, edit: z.infer<typeof editInput>): string | undefined {
  const pieces = before?.split(edit.old_string) ?? [];
  return pieces.length === 2 || (edit.replace_all && pieces.length > 2) ? pieces.join(edit.new_string) : undefined;
}

async function fileDetails({ tool_name, tool_input, cwd }: ToolCall): Promise<Details | undefined> {
  const schema = tool_name === 'Write' ? writeInput : tool_name === 'Edit' ? editInput : undefined;
  const input = schema?.safeParse(tool_input).data;
  if (!input) return undefined;
  const path = resolve(cwd, input.file_path);
  const before = await textOf(path);
  if (before === undefined) return undefined;
  const after = 'content' in input ? input.content : edited(before, input);
  const diff = after !== undefined && (await unifiedDiff(path, before, after));
  return diff ? { subject: path, values: { [DIFF]: diff } } : undefined;
}

/** A command, a diff, or else the input as it is. */
export async function describeCall(call: ToolCall): Promise<PermissionPrompt> {
  const asItIs = () => ({ subject: '', values: { Input: asJson(call.tool_input) ?? '{}', Directory: call.cwd } });
  const { subject, values } = commandDetails(call) ?? (await fileDetails(call)) ?? asItIs();
  return { tool: call.tool_name, subject, fields: fieldsOf({ ...values, Subagent: call.agent_type }) };
}
