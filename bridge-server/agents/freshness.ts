import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Observation } from '../../shared/sessions/observe.ts';
import type { Session } from '../../shared/sessions/session.ts';
import { iso, MINUTE } from '../../shared/time.ts';
import { namesIn } from './watch-folder.ts';

/** Older than this, a line that turns up is history, and a session with no process is over. */
export function isStale(time: string): boolean {
  return time < iso(Date.now() - 10 * MINUTE);
}

/** Whether a read tells of the past. `starting` is about the relay, and `fresh` about the file. */
export function isHistory(observations: Observation[], starting: boolean, fresh: boolean): boolean {
  if (starting && fresh) return true;
  const happened = observations.findLast(({ signal }) => signal?.is === 'failure')?.at;
  // A file that is being copied in arrives in several reads, and only the first is fresh.
  return happened !== undefined && (starting || fresh || happened < iso(performance.timeOrigin)) && isStale(happened);
}

/** It looks open, but no process is known and it has long been silent. */
export function isAbandoned({ pid, status, updated_at }: Session): boolean {
  return pid === null && ['running', 'idle', 'waiting', 'retrying'].includes(status) && isStale(updated_at);
}

/** Reads the transcripts in `folders` that are open or were changed lately, the latest first. */
export async function readRecent(
  folders: string[],
  { recentSpan, signal }: { recentSpan: number; signal: AbortSignal },
  isOpen: (path: string) => boolean,
  read: (path: string) => Promise<void>,
): Promise<void> {
  const found = folders
    .flatMap((folder) => namesIn(folder).map((name) => join(folder, name)))
    .filter((path) => path.endsWith('.jsonl'))
    .map((path) => ({ path, modified: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .filter(({ path, modified }) => modified > Date.now() - recentSpan || isOpen(path))
    .sort((a, b) => b.modified - a.modified)
    .values();
  // A few readers share the list, so that their reports share commits.
  const reader = async () => {
    for (const { path } of found) if (!signal.aborted) await read(path);
  };
  await Promise.all(Array.from({ length: 4 }, reader));
}
