import { readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { Signal } from '../../../shared/sessions/observe.ts';
import { isSameProcess } from '../processes.ts';
import { namesIn } from '../watch-folder.ts';

const presenceSchema = z.object({
  pid: z.int().positive(),
  sessionId: z.string().min(1),
  cwd: z.string().optional(),
  startedAt: z.number().optional(),
  procStart: z.string().optional(),
  pidDomain: z.string().optional(),
  entrypoint: z.string().optional(),
  status: z.string().optional(),
  waitingFor: z.string().optional(),
});

/** What a running CLI says about itself in `<config>/sessions/<pid>.json`. */
export type Presence = z.infer<typeof presenceSchema>;

export function signalOf({ status, waitingFor = 'your answer' }: Presence): Signal {
  if (status !== 'waiting') return { is: status === 'idle' ? 'idle' : 'working' };
  return waitingFor === 'dialog open' ? { is: 'menu' } : { is: 'waiting', detail: waitingFor };
}

/** A pid from a container that shares the config folder means nothing here. */
export function isInAnotherNamespace({ pidDomain }: Presence): boolean {
  if (!pidDomain?.startsWith('linux:')) return false;
  return process.platform !== 'linux' || !pidDomain.endsWith(readlinkSync('/proc/self/ns/pid'));
}

export function readPresence(path: string): Presence | undefined {
  try {
    return presenceSchema.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    return undefined;
  }
}

/** The processes that are alive, by session id. A killed CLI leaves its file behind. */
export function livePresences(folder: string, previous: Map<string, Presence>): Map<string, Presence> {
  const live = new Map<string, Presence>();
  for (const name of namesIn(folder).filter((name) => /^\d+\.json$/.test(name))) {
    // A file that is being rewritten reads as empty, which does not mean that its process has gone.
    const found = readPresence(join(folder, name)) ?? previous.values().find(({ pid }) => name === `${pid}.json`);
    if (found && (isInAnotherNamespace(found) || isSameProcess(found.pid, found.procStart))) {
      live.set(found.sessionId, found);
    }
  }
  return live;
}
