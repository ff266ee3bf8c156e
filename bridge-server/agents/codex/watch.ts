import { existsSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import type { Observation } from '../../../shared/sessions/observe.ts';
import type { Session } from '../../../shared/sessions/session.ts';
import { iso, SECOND } from '../../../shared/time.ts';
import { every, oneAtATime } from '../../setup/timers.ts';
import { isStorageFault } from '../../store/storage-fault.ts';
import type { WatchOptions } from '../adapter.ts';
import { isAbandoned, readRecent } from '../freshness.ts';
import { folderWatches, namesIn } from '../watch-folder.ts';
import { notesOf } from './notes.ts';
import { followRollout } from './rollout.ts';
import { stallOf } from './stall.ts';
import { writerLocks } from './writer-lock.ts';

/** Follows the sessions of one CODEX_HOME: what they did, from rollouts, and whether they are open, from locks. */
export function watchCodexHome(home: string, options: WatchOptions) {
  const { sink, signal, warn } = options;
  const sessions = join(home, 'sessions');
  const ensureWatch = folderWatches(signal);
  const locks = writerLocks(home);
  const readers = new Map<string, () => Promise<void>>();
  const latest = new Map<string, string>();
  /** A failure is a rollout's last line, so no later write would bring a read that was not stored back. */
  const toRetry = new Set<string>();
  let starting = true;
  let isFound = false;

  function read(path: string): Promise<void> {
    const reader = readers.get(path) ?? followRollout(path, { sink, locks, latest, isStarting: () => starting });
    readers.set(path, reader);
    toRetry.delete(path);
    return reader().catch((error) => {
      if (isStorageFault(error)) toRetry.add(path);
      warn(error);
    });
  }

  /** The lock is looked at first, so that a process's last lines are read before it is called gone. */
  async function refresh(known: Session): Promise<void> {
    const { id } = known;
    const { rollout } = notesOf(known);
    const held = await locks.holderOf(id);
    if (rollout) await read(rollout);
    const pid = await locks.holderOf(id);
    const session = sink.session(id);
    if (!session || pid !== held) return;
    const now = iso(Date.now());
    const change: Observation = {
      at: starting || pid === session.pid ? session.updated_at : now,
      facts: { pid },
      ...((pid === null || session.status === 'ended') && { signal: { is: pid === null ? 'exit' : 'idle' } }),
    };
    const news = pid === session.pid && !isAbandoned(session) ? stallOf(session, now) : change;
    if (news) await sink.report(id, { observations: [news], history: starting });
  }

  async function refreshOpen(): Promise<void> {
    await Promise.all(
      sink
        .sessions()
        .filter((session) => session.pid !== null || isAbandoned(session))
        .map(refresh),
    );
  }

  function onLock(name: string): void {
    const session = sink.session(basename(name, '.lock'));
    if (session) refresh(session).catch(warn);
  }

  /** A rollout stays in the YYYY/MM/DD folder where it began, so every day's folder is watched. */
  const discover = oneAtATime(async () => {
    isFound = existsSync(sessions);
    const again = () => void discover().catch(warn);
    function foldersIn(folder: string): string[] {
      ensureWatch(folder, again);
      return namesIn(folder).flatMap((name) => (/^\d+$/.test(name) ? join(folder, name) : []));
    }
    ensureWatch(home, (name) => [sessions, locks.folder].includes(join(home, name)) && again());
    ensureWatch(locks.folder, onLock);
    const days = foldersIn(sessions)
      .flatMap(foldersIn)
      .flatMap(foldersIn)
      .filter((day) => ensureWatch(day, (name) => name.endsWith('.jsonl') && read(join(day, name))));
    const locked = namesIn(locks.folder).map((name) => basename(name, '.lock'));
    await readRecent(days, options, (path) => locked.some((id) => basename(path).includes(id)), read);
    if (starting) for (const name of locked) onLock(name);
  });

  // A killed process sends no event, and on macOS neither does a file that is still open.
  every(2 * SECOND, signal, () => (isFound && existsSync(sessions) ? refreshOpen() : discover()), warn);
  every(2 * SECOND, signal, () => Promise.all([...toRetry].map(read)), warn);
  every(30 * SECOND, signal, discover, warn);

  return {
    ready: discover()
      .then(refreshOpen)
      .catch(warn)
      .finally(() => {
        starting = false;
      }),
    /** Codex may spell the folder another way, through a link, and one file must have one reader. */
    readNamed: (path: string) => read(join(sessions, ...path.split(sep).slice(-4))),
    refresh,
  };
}
