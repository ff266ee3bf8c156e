import { SECOND } from '../../../shared/time.ts';
import { every } from '../../setup/timers.ts';
import type { AgentSetup, WatchOptions } from '../adapter.ts';
import { configFolders } from '../claude-code/config-folders.ts';
import { folderWatches } from '../watch-folder.ts';
import type { Follower } from './follow.ts';
import { airlockNotes } from './notes.ts';
import type { Ownership } from './ownership.ts';
import { liveSessionFiles, type SessionFile, sessionsFolder } from './session-files.ts';

export type Routers = ReturnType<typeof watchRouters>;

/** Finds routers and polls them. While there is none, nothing is polled and the code that reads one is not loaded. */
export function watchRouters({ sink, signal, warn }: WatchOptions, ownership: Ownership, named: AgentSetup['router']) {
  const followers = new Map<string, Follower>();
  const ensureWatch = folderWatches(signal);
  let files: SessionFile[] = [];
  let starting = true;
  let pollIsDue = false;

  async function follow(url: string): Promise<void> {
    const { followRouter } = await import('./follow.ts');
    if (followers.has(url)) return;
    const follower = followRouter(url, {
      sink,
      ownership,
      configFolder: configFolders().mainFolder,
      directory: url === named?.url ? named.directory : undefined,
      isStarting: () => starting,
      files: () => files,
      isTaken: (id) => followers.values().some((other) => other !== follower && other.match()?.id === id),
    });
    followers.set(url, follower);
  }

  /** Looks for new routers, and at each of them. `remembered` are those that an earlier run was following. */
  async function lookAround(remembered: string[] = []): Promise<void> {
    files = liveSessionFiles();
    const listed = new Set([...(named ? [named.url] : []), ...files.map(({ url }) => url)]);
    await Promise.all([...listed, ...remembered].map(follow));
    if (followers.size && !pollIsDue) {
      pollIsDue = true;
      setTimeout(poll, SECOND).unref();
    }
    await Promise.all(followers.values().map((follower) => follower.look().catch(warn)));
    for (const [url, follower] of followers) if (follower.isGone() && !listed.has(url)) followers.delete(url);
  }

  function poll(): void {
    pollIsDue = false;
    if (!signal.aborted) lookAround().catch(warn);
  }

  const watchFolder = () => ensureWatch(sessionsFolder(), () => lookAround().catch(warn));
  watchFolder();
  // The folder appears with Airlock's first session.
  every(5 * SECOND, signal, () => watchFolder() && lookAround(), warn);

  const remembered = sink.sessions().flatMap((session) => {
    const { router } = airlockNotes(session);
    return router?.live ? [router.url] : [];
  });

  return {
    ready: lookAround(remembered)
      .catch(warn)
      .finally(() => {
        starting = false;
      }),
    lookAround: () => lookAround(),
    /** The router that a conversation runs through, if it answers. */
    of: (id: string) => followers.values().find((follower) => follower.match()?.id === id),
    problem: () => [...followers.values()].map((follower) => follower.problem()).find(Boolean) ?? null,
  };
}
