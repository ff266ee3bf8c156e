import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { isRunning } from '../processes.ts';
import { namesIn } from '../watch-folder.ts';
import { loopbackOrigin } from './address.ts';

/** Parsing drops the control token. */
const fileSchema = z.object({
  schema_version: z.int(),
  instance_id: z.string(),
  url: z.string().transform(loopbackOrigin).pipe(z.string()),
  owner_pid: z.int().positive().nullish(),
  router_pid: z.int().positive().nullish(),
  workdir: z.string().nullish(),
});

const withToken = fileSchema.extend({ control_token: z.string().regex(/^[!-~]+$/) });

/** What a router says about itself in Airlock's state folder. */
export type SessionFile = z.infer<typeof fileSchema>;

export function sessionsFolder(): string {
  const { XDG_STATE_HOME, LOCALAPPDATA } = process.env;
  if (process.platform === 'win32' && LOCALAPPDATA) return join(LOCALAPPDATA, 'Airlock', 'sessions');
  return join(XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'airlock', 'sessions');
}

function readAll<T extends SessionFile>(schema: z.ZodType<T>): T[] {
  const folder = sessionsFolder();
  return namesIn(folder)
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => {
      try {
        const file = schema.parse(JSON.parse(readFileSync(join(folder, name), 'utf8')));
        // A killed router leaves its file behind, and its port may be another program's by now.
        return !file.router_pid || isRunning(file.router_pid) ? [file] : [];
      } catch {
        return [];
      }
    });
}

export function liveSessionFiles(): SessionFile[] {
  return readAll(fileSchema);
}

export function controlToken(url: string, instance: string): string | undefined {
  return readAll(withToken).find((file) => file.url === url && file.instance_id === instance)?.control_token;
}
