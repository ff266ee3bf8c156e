import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { Refusal } from '../../../shared/refusal.ts';
import { messageOf } from '../../../shared/text.ts';
import type { Paths } from '../../setup/paths.ts';
import { findProgram } from '../../setup/self.ts';
import { addHooks, hookCommand, isOurs, removeHooks } from '../hook-settings.ts';
import {
  faultOfEntry,
  fieldsToWrite,
  hasOurServer,
  SERVER_NAME,
  type Servers,
  serverEntry,
  serversSchema,
} from '../mcp-entry.ts';
import { type Ask, withAppServer } from './app-server.ts';
import { HOOK_EVENTS } from './hook.ts';
import { SOURCE } from './notes.ts';

const SERVER_KEY = `mcp_servers.${SERVER_NAME}`;

const configFile = (home: string) => join(home, 'config.toml');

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

/** Codex edits its own TOML, and keeps the comments. Null removes the key. */
const configEdit = (keyPath: string, value: unknown) => ({ keyPath, value, mergeStrategy: 'replace' });
type Edit = ReturnType<typeof configEdit>;

/** Codex keeps a hook's trust under its position in the file. */
const stateEdit = (key: string, value: object | null) => configEdit(`hooks.state.${JSON.stringify(key)}`, value);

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

/** Changes hooks.json with Codex looking on, as only Codex can record trust. `more` edits its config in the same write. */
async function withTrust(
  ask: Ask,
  home: string,
  change: () => string | null,
  more: Edit[],
): Promise<(string | null)[]> {
  const before = await usersHooks(ask, home);
  const changed = change();
  const edits = [...trustEdits(before, await usersHooks(ask, home)), ...more];
  if (!edits.length) return [changed];
  await ask('config/batchWrite', { edits }, z.unknown());
  return [changed, configFile(home)];
}

async function serversOf(ask: Ask): Promise<Servers> {
  return (await ask('config/read', {}, z.object({ config: z.object({ mcp_servers: serversSchema }) }))).config
    .mcp_servers;
}

async function serverEdits(ask: Ask, home: string, paths: Paths): Promise<Edit[]> {
  const servers = await serversOf(ask);
  const fields = fieldsToWrite(servers, serverEntry(paths, SOURCE), SOURCE, configFile(home));
  // Codex gives a server only the variables that its entry names.
  if (!servers?.[SERVER_NAME]) fields.push(['env_vars', ['BRIDGEDECK_TOKEN']]);
  return fields.map(([field, value]) => configEdit(`${SERVER_KEY}.${field}`, value));
}

export async function connect(home: string, file: string, paths: Paths): Promise<(string | null)[]> {
  const program = findProgram('codex');
  if (!program) throw new Refusal('NOT_FOUND', 'codex is not on PATH.', 'Install it, then connect again.');
  mkdirSync(home, { recursive: true });
  const add = () => addHooks(file, HOOK_EVENTS, hookCommand(paths, SOURCE));
  try {
    return await withAppServer(program, home, async (ask) =>
      withTrust(ask, home, add, await serverEdits(ask, home, paths)),
    );
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const message = `Codex did not record the MCP server and its trust in the hooks: ${messageOf(error)}.`;
    throw new Refusal('LAUNCH_FAILED', message, 'Check that codex starts, then connect again.');
  }
}

export async function disconnect(home: string, file: string): Promise<(string | null)[]> {
  const program = existsSync(home) && findProgram('codex');
  // The hooks must come out even when Codex is gone or broken.
  const remove = () => removeHooks(file);
  const hasServer = existsSync(configFile(home)) && readFileSync(configFile(home), 'utf8').includes(SERVER_KEY);
  if (!program && !hasServer) return [remove()];
  try {
    if (!program) throw new Error('it is not on PATH');
    return await withAppServer(program, home, async (ask) =>
      withTrust(ask, home, remove, hasOurServer(await serversOf(ask), SOURCE) ? [configEdit(SERVER_KEY, null)] : []),
    );
  } catch (error) {
    remove();
    const message = `The hooks are removed, but Codex did not remove the MCP server: ${messageOf(error)}.`;
    throw new Refusal('LAUNCH_FAILED', message, `Delete [${SERVER_KEY}] from ${configFile(home)}.`);
  }
}

export async function serverFault(home: string): Promise<string | null> {
  const program = existsSync(configFile(home)) && findProgram('codex');
  return program ? faultOfEntry(await withAppServer(program, home, serversOf), SOURCE) : null;
}
