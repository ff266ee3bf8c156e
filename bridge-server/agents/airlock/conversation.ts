import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Presence } from '../claude-code/presence.ts';
import { parentOf } from '../processes.ts';
import { namesIn } from '../watch-folder.ts';
import { wasLaunchedByAirlock } from './launched.ts';

/** A launcher may put a shell and a helper or two between itself and Claude Code. */
const DEEPEST_CHILD = 4;

export interface Match {
  id: string;
  pid?: number;
  /** False when only the working directory links it to the router. */
  certain: boolean;
}

function depthBelow(owner: number, pid: number): number {
  let current: number | null = pid;
  for (let depth = 0; current && depth <= DEEPEST_CHILD; depth++, current = parentOf(current)) {
    if (current === owner) return depth;
  }
  return Number.POSITIVE_INFINITY;
}

/** The nearest one, as the agent may itself run further copies of Claude Code. */
export function childOf(owner: number, presences: Presence[]): Match | undefined {
  const [nearest] = presences
    .map((presence) => ({ ...presence, depth: depthBelow(owner, presence.pid) }))
    .filter(({ depth }) => Number.isFinite(depth))
    .sort((a, b) => a.depth - b.depth);
  return nearest && { id: nearest.sessionId, pid: nearest.pid, certain: true };
}

/** The latest to start in a directory, preferring one that Airlock launched. */
export function openIn(workdir: string, presences: Presence[]): Match | undefined {
  const here = presences.filter(({ cwd }) => cwd === workdir).sort((a, b) => (b.startedAt ?? 0) - (a.startedAt ?? 0));
  const found = here.find(({ pid }) => wasLaunchedByAirlock(pid)) ?? here[0];
  return found && { id: found.sessionId, pid: found.pid, certain: false };
}

/** For a Claude Code that keeps no presence file. */
export function lastWrittenIn(workdir: string, configFolder: string, isFree: (id: string) => boolean) {
  const folder = join(configFolder, 'projects', workdir.replace(/[^a-zA-Z0-9]/g, '-'));
  const [latest] = namesIn(folder)
    .filter((name) => name.endsWith('.jsonl') && isFree(basename(name, '.jsonl')))
    .map((name) => ({ name, modified: statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((a, b) => b.modified - a.modified);
  return latest && { id: basename(latest.name, '.jsonl'), certain: false };
}

/** The id of a router's session while its conversation is not known. */
export function placeholderId(url: string): string {
  return `router-${new URL(url).port}`;
}
