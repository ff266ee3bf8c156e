import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../shared/time.ts';
import { askPs, isSameProcess, readProc, statOf } from './processes.ts';
import { namesIn } from './watch-folder.ts';

export const HAS_GROUPS = process.platform !== 'win32';

/** How long a CLI gets to save its session and stop its own tools. */
const GRACE = 2 * SECOND;

interface Row {
  pid: number;
  parent: number;
  group: number;
  /** Only on Linux. */
  startTicks?: string;
}

function processTable(): Row[] {
  if (process.platform !== 'linux') {
    const lines = execFileSync('/bin/ps', ['-A', '-o', 'pid=,ppid=,pgid='], { encoding: 'utf8' }).trim().split('\n');
    return lines.map((line) => {
      const [pid = 0, parent = 0, group = 0] = line.trim().split(/\s+/).map(Number);
      return { pid, parent, group };
    });
  }
  return namesIn('/proc').flatMap((name) => {
    const stat = Number(name) ? statOf(Number(name)) : null;
    return stat ? { pid: Number(name), parent: Number(stat[1]), group: Number(stat[2]), startTicks: stat[19] } : [];
  });
}

const isAlive = ({ pid, startTicks }: Row) => isSameProcess(pid, startTicks);

/** The group that `leader` leads, what is left of `known`, and all that descend from those or share their groups. */
export function treeOf(leader: number, known: Row[] = []): Row[] {
  if (process.platform === 'win32') return [];
  const table = processTable();
  const pids = new Set([leader, ...known.filter(isAlive).map(({ pid }) => pid)]);
  for (const member of pids) {
    for (const { pid, parent, group } of table) if (parent === member || group === member) pids.add(pid);
  }
  return table.filter((row) => pids.has(row.pid) && isAlive(row));
}

function send(signal: NodeJS.Signals, rows: Row[]): void {
  for (const { pid } of rows) {
    try {
      process.kill(pid, signal);
    } catch {
      // It has just ended, or belongs to another user.
    }
  }
}

/** Ends a process that leads its group, with its descendants. `known` are those seen earlier, and maybe orphaned since. */
export async function endTree(leader: number, known?: Row[]): Promise<void> {
  if (process.platform === 'win32') {
    spawnSync('taskkill', ['/pid', String(leader), '/t', '/f']);
    return;
  }
  let tree = treeOf(leader, known);
  for (const signal of ['SIGTERM', 'SIGKILL', 'SIGKILL'] as const) {
    if (!tree.length) return;
    send(signal, tree);
    const deadline = performance.now() + GRACE;
    while (tree.some(isAlive) && performance.now() < deadline) await sleep(5);
    tree = treeOf(leader, tree);
  }
}

/** Until `exited`, a shell waits on a pipe of ours. If the relay dies, it sees that close, and stops the group. */
export function endWithRelay(leader: number, exited: Promise<unknown>): void {
  if (!HAS_GROUPS) return;
  const guard = `read -r _ || { kill -TERM -${leader} && sleep ${GRACE / SECOND} && kill -KILL -${leader}; }`;
  const shell = spawn('/bin/sh', ['-c', guard], { stdio: ['pipe', 'ignore', 'ignore'], detached: true, env: {} });
  shell.on('error', () => {}).stdin.on('error', () => {});
  exited.then(() => shell.stdin.end('\n'));
}

/** What tells a process from a later one with its pid, also across a reboot. Null when that cannot be known. */
export function stampOf(pid: number): string | null {
  if (process.platform !== 'linux') return askPs(pid, 'lstart') || null;
  const startTicks = statOf(pid)?.[19];
  return startTicks ? `${readProc('sys', 'kernel/random/boot_id')?.trim()} ${startTicks}` : null;
}

/** Ends what a crashed relay left running, if `pid` is still the process that had this `stampOf`. Says whether it was. */
export async function endLeftoverTree(pid: number, stamp: string | null): Promise<boolean> {
  if (stamp === null || stampOf(pid) !== stamp) return false;
  await endTree(pid);
  return true;
}
