import { readdirSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { USAGE_READERS } from '../agents/usage-readers.ts';

/** A folder in which an agent keeps its settings and its sessions. */
export interface AgentHome {
  source: string;
  folder: string;
}

export interface TranscriptFile {
  source: string;
  path: string;
  size: number;
  born: number;
  /** Differs once the file has been written to. */
  version: string;
}

export const usualHomes = (): AgentHome[] =>
  Object.entries(USAGE_READERS).map(([source, reader]) => ({ source, folder: reader.home() }));

export const isMissing = (error: unknown) => error instanceof Error && 'code' in error && error.code === 'ENOENT';

export function listTranscripts(homes: AgentHome[]) {
  const files: TranscriptFile[] = [];
  const unreadable: string[] = [];

  // People link a project's folder to another disk, and a link may lead in a circle.
  const visited = new Set<string>();

  function add(source: string, path: string): void {
    try {
      const stats = statSync(path);
      const { size, dev, ino, mtimeMs, birthtimeMs } = stats;
      if (stats.isFile() && path.endsWith('.jsonl'))
        files.push({ source, path, size, born: Math.floor(birthtimeMs), version: `${ino} ${size} ${mtimeMs}` });
      if (!stats.isDirectory() || visited.has(`${dev} ${ino}`)) return;
      visited.add(`${dev} ${ino}`);
      for (const entry of readdirSync(path, { withFileTypes: true }))
        if (!entry.isFile() || entry.name.endsWith('.jsonl')) add(source, path + sep + entry.name);
    } catch (error) {
      // An agent that is not installed has no folder, and one that is may clean up at any moment.
      if (!isMissing(error)) unreadable.push(path);
    }
  }

  const roots = new Map(
    homes.flatMap(({ source, folder }) =>
      (USAGE_READERS[source]?.folders ?? []).map((name) => [join(folder, name), source]),
    ),
  );
  for (const [root, source] of roots) add(source, root);
  return { roots: [...roots.keys()], files, unreadable };
}
