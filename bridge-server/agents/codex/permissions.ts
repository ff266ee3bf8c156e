import * as z from 'zod';
import { PERMISSION_LEVELS, type PermissionLevel } from '../../../shared/sessions/permissions.ts';

const sandboxSchema = z.object({
  type: z.enum(['read-only', 'workspace-write', 'danger-full-access']),
  network_access: z.boolean().default(false),
  writable_roots: z.array(z.string()).default([]),
  exclude_tmpdir_env_var: z.boolean().default(false),
  exclude_slash_tmp: z.boolean().default(false),
});

/** What a turn's context says about permissions. A setting that is not understood is left undefined. */
export const turnPolicySchema = z.object({
  sandbox_policy: sandboxSchema.optional().catch(undefined),
  approval_policy: z.enum(['on-request', 'never']).optional().catch(undefined),
  approvals_reviewer: z.string().optional().catch(undefined),
  active_permission_profile: z.object({ id: z.string() }).optional().catch(undefined),
});

export const policySchema = z.object({
  sandbox: sandboxSchema,
  approval: z.enum(['on-request', 'never']),
  /** Who answers a request to leave the sandbox. */
  reviewer: z.string(),
  /** One of the person's own profiles, which can say more than a sandbox mode, such as what not to read. */
  profile: z.string().optional(),
});
export type Policy = z.infer<typeof policySchema>;

function plain(type: Policy['sandbox']['type'], approval: Policy['approval']): Policy {
  return { sandbox: sandboxSchema.parse({ type }), approval, reviewer: 'user' };
}

/** It changes nothing without asking. */
export const CAUTIOUS = plain('read-only', 'on-request');

/** Codex cannot edit freely yet ask before commands, so `edit` gets the narrower of its neighbours. */
export const POLICY_BY_LEVEL: Record<PermissionLevel, Policy> = {
  read_only: plain('read-only', 'never'),
  ask: CAUTIOUS,
  edit: CAUTIOUS,
  auto: plain('workspace-write', 'on-request'),
};

export function policyOf(turn: z.infer<typeof turnPolicySchema>, planning: boolean): Policy {
  const { sandbox_policy: sandbox, approval_policy: approval, approvals_reviewer: reviewer = 'user' } = turn;
  // No flag resumes in plan mode.
  if (planning) return POLICY_BY_LEVEL.read_only;
  if (!sandbox || !approval) return CAUTIOUS;
  const profile = turn.active_permission_profile?.id;
  // The built-in profiles are named like ":workspace".
  return { sandbox, approval, reviewer, profile: profile?.startsWith(':') ? undefined : profile };
}

export function levelOf({ sandbox, approval, profile }: Policy): PermissionLevel {
  if (sandbox.type === 'read-only') return approval === 'never' ? 'read_only' : 'ask';
  // Another agent would not know what the profile forbids.
  if (profile) return 'ask';
  // It has no sandbox either, so commands that ran freely only inside one have to be asked for.
  return sandbox.type === 'workspace-write' ? 'edit' : 'auto';
}

/** A conversation that comes back gets what it had here, unless the other agent had less than it was given. */
export function policyOnReturn(level: PermissionLevel, before: Policy): Policy {
  const isAsGiven = PERMISSION_LEVELS.indexOf(level) >= PERMISSION_LEVELS.indexOf(levelOf(before));
  return isAsGiven && before.sandbox.type !== 'danger-full-access' ? before : POLICY_BY_LEVEL[level];
}

export function describePolicy({ sandbox, approval, reviewer, profile }: Policy): string {
  const network = sandbox.network_access ? ' with network' : '';
  const reach = [profile ? `profile ${profile}` : sandbox.type + network, ...sandbox.writable_roots].join(' + ');
  return `${reach}, approval ${approval}${reviewer === 'user' ? '' : ` by ${reviewer}`}`;
}

/** JSON's strings, booleans and arrays are also TOML. */
export function setting(key: string, value: string | boolean | string[]): string[] {
  return ['-c', `${key}=${JSON.stringify(value)}`];
}

/** Everything is named, since the config may allow more than the session had. */
export function flagsFor({ sandbox: { type, ...details }, approval, reviewer, profile }: Policy): string[] {
  const approvals = ['--ask-for-approval', approval, ...setting('approvals_reviewer', reviewer)];
  if (profile) return [...setting('default_permissions', profile), ...approvals];
  const workspace = Object.entries(type === 'workspace-write' ? details : {});
  return [
    ...['--sandbox', type, ...approvals],
    ...workspace.flatMap(([key, value]) => setting(`sandbox_workspace_write.${key}`, value)),
  ];
}
