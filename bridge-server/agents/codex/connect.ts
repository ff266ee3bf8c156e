import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { Refusal } from '../../../shared/refusal.ts';
import { messageOf } from '../../../shared/text.ts';
import { findProgram } from '../../setup/self.ts';
import { addHooks, isOurs, removeHooks } from '../hook-settings.ts';
import { type Ask, withAppServer } from './app-server.ts';
import { HOOK_EVENTS } from './hook.ts';

const hookSchema = z.object({
  key: z.string(),
  command: z.string().optional(),
  source: z.string(),
  currentHash: z.string(),
  trustStatus: z.string(),
  enabled: z.boolean(),
});
type Hook = z.infer<typeof hookSchema>;

async function usersHooks(ask: Ask, home: string): Promise<Hook[]> {
  const listing = z.object({ data: z.array(z.object({ hooks: z.array(hookSchema) })) });
  const { data } = await ask('hooks/list', { cwds: [home] }, listing);
  return data.flatMap(({ hooks }) => hooks).filter(({ source }) => source === 'user');
}

/** Codex keeps a hook's trust under its position in the file. Null removes the entry. */
function stateEdit(key: string, value: object | null) {
  return { keyPath: `hooks.state.${JSON.stringify(key)}`, value, mergeStrategy: 'replace' };
}

/** The edits that trust our hooks, and keep the person's word on theirs where those have moved. */
function trustEdits(before: Hook[], after: Hook[]) {
  const freed = before
    .filter((old) => !after.some(({ key }) => key === old.key))
    .map(({ key }) => stateEdit(key, null));
  const kept = after.flatMap((hook) => {
    const twins = before.filter(({ currentHash }) => currentHash === hook.currentHash);
    const old = twins.find(({ key }) => key === hook.key) ?? twins[0];
    const trusted = isOurs(hook) || old?.trustStatus === 'trusted';
    const enabled = isOurs(hook) || (old?.enabled ?? true);
    if (trusted === (hook.trustStatus === 'trusted') && enabled === hook.enabled) return [];
    return stateEdit(hook.key, { ...(trusted && { trusted_hash: hook.currentHash }), ...(!enabled && { enabled }) });
  });
  return [...freed, ...kept];
}

/** Changes hooks.json with Codex looking on, as only Codex can record trust. Gives the file that changed. */
function withTrust(program: string, home: string, change: () => string | null): Promise<string | null> {
  return withAppServer(program, home, async (ask) => {
    const before = await usersHooks(ask, home);
    const changed = change();
    const edits = trustEdits(before, await usersHooks(ask, home));
    if (!edits.length) return changed;
    await ask('config/batchWrite', { edits }, z.unknown());
    return changed ?? join(home, 'config.toml');
  });
}

export async function connect(home: string, file: string, command: string): Promise<string | null> {
  const program = findProgram('codex');
  if (!program) throw new Refusal('NOT_FOUND', 'codex is not on PATH.', 'Install it, then connect again.');
  mkdirSync(home, { recursive: true });
  try {
    return await withTrust(program, home, () => addHooks(file, HOOK_EVENTS, command));
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const message = `Codex did not record its trust in the hooks: ${messageOf(error)}.`;
    throw new Refusal('LAUNCH_FAILED', message, 'Check that codex starts, then connect again.');
  }
}

export async function disconnect(home: string, file: string): Promise<string | null> {
  const program = existsSync(file) && findProgram('codex');
  const remove = () => removeHooks(file);
  // The hooks must come out even when Codex is gone or broken.
  return program ? withTrust(program, home, remove).catch(remove) : remove();
}
