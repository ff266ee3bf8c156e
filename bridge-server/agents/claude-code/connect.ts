import { homedir } from 'node:os';
import { join } from 'node:path';
import type { JSONPath } from 'jsonc-parser';
import * as z from 'zod';
import { REPORTING_TOOLS } from '../../../shared/tools/feature-table.ts';
import type { Paths } from '../../setup/paths.ts';
import { addHooks, edit, hookCommand, postCommand, readSettings, removeHooks, save } from '../hook-settings.ts';
import { faultOfEntry, fieldsToWrite, hasOurServer, SERVER_NAME, serverEntry, serversSchema } from '../mcp-entry.ts';
import { configFolders } from './config-folders.ts';
import { HOOK_EVENTS } from './hook.ts';
import { PERMISSION_EVENT } from './permission-prompt.ts';
import { unwrapStatusLine, wrapStatusLine } from './status-line.ts';

/** Each is named, so that any further tool that BRIDGEDECK_TOKEN brings is still asked about. */
const RULES = REPORTING_TOOLS.map(({ name }) => `mcp__${SERVER_NAME}__${name}`);

const userConfigSchema = z.object({ mcpServers: serversSchema });
const rulesSchema = z.object({ permissions: z.looseObject({ allow: z.array(z.unknown()).optional() }).optional() });

/** Claude Code keeps the servers of the user scope here, and not in its settings. */
const userConfigFile = () => join(configFolders().chosenFolder ?? homedir(), '.claude.json');

function saveEdits(path: string, text: string, edits: [JSONPath, unknown][]): string | null {
  if (!edits.length) return null;
  return save(
    path,
    edits.reduce((edited, [place, value]) => edit(edited, place, value), text.trim() ? text : '{}\n'),
  );
}

function allowReporting(path: string): string | null {
  const { text, settings } = readSettings(path, rulesSchema);
  const missing = RULES.filter((rule) => !settings.permissions?.allow?.includes(rule));
  return saveEdits(
    path,
    text,
    missing.map((rule) => [['permissions', 'allow', -1], rule]),
  );
}

function removeRules(path: string): string | null {
  const { text, settings } = readSettings(path, rulesSchema);
  const { allow = [], ...others } = settings.permissions ?? {};
  const ours = allow.flatMap((rule, index) => (RULES.some((own) => own === rule) ? index : []));
  const emptied = Object.keys(others).length ? ['permissions', 'allow'] : ['permissions'];
  const places =
    ours.length && ours.length === allow.length
      ? [emptied]
      : ours.reverse().map((index) => ['permissions', 'allow', index]);
  return saveEdits(
    path,
    text,
    places.map((place) => [place, undefined]),
  );
}

function removeServer(path: string, source: string): string | null {
  const { text, settings } = readSettings(path, userConfigSchema);
  if (!hasOurServer(settings.mcpServers, source)) return null;
  const isAlone = Object.keys(settings.mcpServers ?? {}).length === 1;
  return saveEdits(path, text, [[isAlone ? ['mcpServers'] : ['mcpServers', SERVER_NAME], undefined]]);
}

export function connect(settings: string, paths: Paths, source: string): (string | null)[] {
  // Whatever can be refused is read before anything is written.
  const userConfig = userConfigFile();
  const { text, settings: config } = readSettings(userConfig, userConfigSchema);
  const fields = fieldsToWrite(config.mcpServers, serverEntry(paths, source), source, userConfig);
  readSettings(settings, rulesSchema);
  return [
    addHooks(settings, HOOK_EVENTS, hookCommand(paths, source), {
      [PERMISSION_EVENT]: hookCommand(paths, source, true),
    }),
    wrapStatusLine(settings, postCommand(paths, source)),
    allowReporting(settings),
    saveEdits(
      userConfig,
      text,
      fields.map(([field, value]) => [['mcpServers', SERVER_NAME, field], value]),
    ),
  ];
}

export function disconnect(settings: string, source: string): (string | null)[] {
  return [
    removeRules(settings),
    unwrapStatusLine(settings),
    removeHooks(settings),
    removeServer(userConfigFile(), source),
  ];
}

export const serverFault = (source: string) =>
  faultOfEntry(readSettings(userConfigFile(), userConfigSchema).settings.mcpServers, source);
