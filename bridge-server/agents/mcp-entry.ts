import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { Refusal } from '../../shared/refusal.ts';
import type { Paths } from '../setup/paths.ts';
import { selfArgv } from '../setup/self.ts';

/** Our server's name in an agent's settings. */
export const SERVER_NAME = 'bridgedeck';

export const serversSchema = z
  .record(z.string(), z.looseObject({ command: z.unknown().optional(), args: z.array(z.unknown()).nullish() }))
  .nullish();
export type Servers = z.infer<typeof serversSchema>;

const subcommand = (source: string) => ['mcp', '--agent', source];

/** How an agent starts `bridgedeck mcp`. It holds no secret, and no shell reads it. */
export function serverEntry(paths: Paths, source: string) {
  const [command, ...args] = [...selfArgv(paths), ...subcommand(source)];
  return { command, args };
}

export type ServerEntry = ReturnType<typeof serverEntry>;

export function hasOurServer(servers: Servers, source: string): boolean {
  const ending = subcommand(source);
  return isDeepStrictEqual(servers?.[SERVER_NAME]?.args?.slice(-ending.length), ending);
}

/** Our entry names Node and the package by their paths, which an upgrade of either can take away. */
export function faultOfEntry(servers: Servers, source: string): string | null {
  if (!hasOurServer(servers, source)) return null;
  const { command, args } = servers?.[SERVER_NAME] ?? {};
  const gone = [command, args?.[0]].map(String).find((file) => isAbsolute(file) && !existsSync(file));
  return gone ? `Its MCP server cannot start, as ${gone} is gone.` : null;
}

/** The fields of our entry that are missing or out of date. Any that the person added to it stay. */
export function fieldsToWrite(servers: Servers, entry: ServerEntry, source: string, file: string): [string, unknown][] {
  const present = servers?.[SERVER_NAME];
  if (present && !hasOurServer(servers, source)) {
    const message = `${file} already has an MCP server of your own named "${SERVER_NAME}".`;
    throw new Refusal('NAME_TAKEN', message, 'Rename or remove it, then connect again. Nothing was changed.');
  }
  return Object.entries(entry).filter(([field, value]) => !isDeepStrictEqual(present?.[field], value));
}
