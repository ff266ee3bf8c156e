import * as z from 'zod';
import { asJson, DIFF, fieldsOf, type PermissionPrompt } from '../../../shared/permissions/prompt.ts';
import { unifiedDiff } from '../unified-diff.ts';

const commandRequest = z.looseObject({
  kind: z.literal('command').optional(),
  command: z.string(),
  cwd: z.string(),
  reason: z.string().nullish(),
  environmentId: z.string().nullish(),
});

/** What names the request, restates its command, or belongs to answers that we never give. */
const BOOKKEEPING =
  /^(?:(?:thread|turn|item|approval)Id|startedAtMs|commandActions|availableDecisions|proposed\w+Amendments?)$/;

// With a `grantRoot`, a yes would last for the rest of the session.
const patchRequest = z.object({ itemId: z.string(), reason: z.string().nullish(), grantRoot: z.null().optional() });

const changeSchema = z.object({
  path: z.string(),
  kind: z.object({ type: z.enum(['add', 'delete', 'update']), move_path: z.string().nullish() }),
  /** Hunks for an update, and otherwise the file's text. */
  diff: z.string(),
});
type Change = z.infer<typeof changeSchema>;

export const patchItem = z.object({ type: z.literal('fileChange'), id: z.string(), changes: z.array(changeSchema) });

function otherTerms(params: Record<string, unknown>): string | null {
  return asJson(Object.fromEntries(Object.entries(params).filter(([key, value]) => value && !BOOKKEEPING.test(key))));
}

function describeCommand(params: Record<string, unknown>): PermissionPrompt {
  const request = commandRequest.safeParse(params).data;
  if (!request) return { tool: 'shell', subject: '', fields: fieldsOf({ Input: otherTerms(params) ?? '{}' }) };
  const { kind: _kind, command, cwd, reason, environmentId, ...rest } = request;
  const fields = fieldsOf({
    Command: command,
    Directory: cwd,
    Environment: environmentId === 'local' ? null : environmentId,
    // The request does not say whether it is for leaving the sandbox, which is the usual cause.
    Sandbox: 'May run outside the sandbox',
    Options: otherTerms(rest),
    'Agent says': reason,
  });
  return { tool: 'shell', subject: command, fields };
}

async function diffOf({ path, kind, diff }: Change): Promise<string | undefined> {
  if (kind.type === 'update') return `--- ${path}\n+++ ${kind.move_path ?? path}\n${diff.replace(/\n?$/, '\n')}`;
  return kind.type === 'add' ? unifiedDiff(path, null, diff) : unifiedDiff(path, diff, null);
}

async function describePatch(params: unknown, patches: Map<string, Change[]>): Promise<PermissionPrompt | undefined> {
  const request = patchRequest.safeParse(params).data;
  const changes = request && patches.get(request.itemId);
  if (!changes?.length) return undefined;
  const diffs = await Promise.all(changes.map(diffOf));
  if (diffs.includes(undefined)) return undefined;
  const fields = fieldsOf({ [DIFF]: diffs.join(''), 'Agent says': request?.reason });
  return { tool: 'apply_patch', subject: changes.map(({ path }) => path).join(', '), fields };
}

export type Patches = Map<string, Change[]>;

/** Undefined for a request that is not a yes or no to one call, or that cannot be shown whole. */
export async function describeRequest(method: string, params: unknown, patches: Patches) {
  if (method === 'item/fileChange/requestApproval') return describePatch(params, patches);
  const request = method === 'item/commandExecution/requestApproval' && z.looseObject({}).safeParse(params).data;
  return request ? describeCommand(request) : undefined;
}
