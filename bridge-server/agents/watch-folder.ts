import { type FSWatcher, readdirSync, statSync, watch } from 'node:fs';

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/**
 * Watches folders that may not exist yet, or may be replaced. One watch covers all the files in a folder, which
 * keeps thousands of old transcripts free of cost.
 */
export function folderWatches(signal: AbortSignal) {
  const watches = new Map<string, { identity: string; watcher: FSWatcher }>();
  signal.addEventListener('abort', () => {
    for (const { watcher } of watches.values()) watcher.close();
  });

  /** True when the folder was not watched until now, so that the caller should list it. */
  return function ensure(folder: string, onChange: (name: string) => void): boolean {
    const info = statSync(folder, { throwIfNoEntry: false });
    const identity = info?.isDirectory() && !signal.aborted ? `${info.ino}:${info.birthtimeMs}` : undefined;
    const known = watches.get(folder);
    if (known?.identity === identity) return false;
    known?.watcher.close();
    watches.delete(folder);
    if (!identity) return false;
    try {
      const watcher = watch(folder, (_, name) => name && onChange(name)).on('error', () => watches.delete(folder));
      watches.set(folder, { identity, watcher });
    } catch {
      // Out of watches: each later call says "list it" again, which amounts to polling.
    }
    return true;
  };
}
