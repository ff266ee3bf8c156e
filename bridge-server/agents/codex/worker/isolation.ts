import { statSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { HOUR } from '../../../../shared/time.ts';
import type { Launch } from '../../headless/cli.ts';
import { type AppServer, type Ask, startAppServer } from '../app-server.ts';
import { describeModels } from '../catalog.ts';
import { setting } from '../permissions.ts';
import { withoutInstructions } from './bare-home.ts';

const FEATURES_OFF = [
  ['shell_tool', 'shell_snapshot', 'view_image', 'multi_agent', 'goals', 'sleep_tool', 'image_generation'],
  ['tool_suggest', 'model_catalog_lookup', 'model_catalog_in_context', 'browser_use', 'computer_use'],
  ['hooks', 'plugins', 'apps', 'memories'],
].flat();

const SETTINGS_OFF = [
  ...FEATURES_OFF.map((name) => `features.${name}`),
  'agents.enabled',
  'tools.experimental_request_user_input.enabled',
  'skills.include_instructions',
  'include_environment_context',
  'include_permissions_instructions',
  'include_apps_instructions',
  'include_collaboration_mode_instructions',
];

/** No setting removes these tools. They come with a model's entry in the catalog. */
const NO_TOOLS = {
  apply_patch_tool_type: null,
  tool_mode: null,
  multi_agent_version: null,
  experimental_supported_tools: [],
  supports_search_tool: false,
  // Otherwise a long function result is cut to 10,000 tokens.
  truncation_policy: { mode: 'tokens', limit: 10_000_000 },
};

async function writeCatalog(launch: Launch, path: string): Promise<void> {
  const models = (await describeModels(launch)).map((model) => ({ ...model, ...NO_TOOLS }));
  await writeFileAtomic(path, JSON.stringify({ models }), { mode: 0o600, fsync: false });
}

/** Listing the models takes as long as starting the server, so the list outlives the relay, though not an upgrade. */
function isCurrent(path: string, program: string): boolean {
  const writtenAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return writtenAt > Math.max(Date.now() - 6 * HOUR, statSync(program).ctimeMs);
}

/** Gives a function that starts an app-server whose models have no tool of their own. */
export function toollessServers(): (launch: Launch) => Promise<AppServer> {
  let written = Promise.resolve();
  return async (launch) => {
    const path = join(launch.cwd, 'codex-models.json');
    await written.catch(() => {});
    if (!isCurrent(path, launch.program)) {
      written = writeCatalog(launch, path);
      await written;
    }
    return startAppServer(withoutInstructions(launch), [
      ...setting('model_catalog_json', path),
      ...setting('web_search', 'disabled'),
      ...setting('notify', []),
      ...SETTINGS_OFF.flatMap((name) => setting(name, false)),
    ]);
  };
}

const serversSchema = z.object({ config: z.object({ mcp_servers: z.record(z.string(), z.unknown()).nullish() }) });

/** What a thread is started with, so that it has no place on the machine and none of the person's MCP servers. */
export async function isolatedThread(ask: Ask): Promise<object> {
  const names = Object.keys((await ask('config/read', {}, serversSchema)).config.mcp_servers ?? {});
  const mcp_servers = Object.fromEntries(names.map((name) => [name, { enabled: false }]));
  return {
    ephemeral: true,
    environments: [],
    developerInstructions: '',
    sandbox: 'read-only',
    approvalPolicy: 'never',
    config: { mcp_servers, project_doc_max_bytes: 0 },
  };
}
