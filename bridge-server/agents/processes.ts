import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // tmux can leave a pane's process unreaped for good, and a zombie still takes signals.
    return !/\) Z [^)]*$/.test(readProc(pid, 'stat') ?? '');
  } catch (error) {
    return error instanceof Error && 'code' in error && error.code === 'EPERM';
  }
}

export function readProc(pid: number | 'sys', file: string): string | null {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return null;
  }
}

export function askPs(pid: number, column: string): string | null {
  try {
    return execFileSync('ps', ['-ww', '-o', `${column}=`, '-p', String(pid)], {
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  } catch {
    return null;
  }
}

/** The fields of Linux's `stat` file that follow the name, which may itself hold spaces. */
export function statOf(pid: number): string[] | null {
  const stat = readProc(pid, 'stat');
  return stat === null ? null : stat.slice(stat.lastIndexOf(')') + 2).split(' ');
}

/** On Linux, tells the process that started at `startTicks` from a zombie, and from a later one with its pid. */
export function isSameProcess(pid: number, startTicks: string | undefined): boolean {
  const stat = statOf(pid);
  if (stat === null) return isRunning(pid);
  const [state, ...fields] = stat;
  return state !== 'Z' && (startTicks === undefined || fields[18] === startTicks);
}

export function parentOf(pid: number): number | null {
  return Number(statOf(pid)?.[1] ?? askPs(pid, 'ppid')) || null;
}

/** A process's arguments. `exact` is false where the system joins them with spaces. Null when they are not known. */
export function argumentsOf(pid: number): { args: string[]; exact: boolean } | null {
  if (process.platform === 'linux') {
    const line = readProc(pid, 'cmdline');
    return line ? { args: line.split('\0').slice(1, -1), exact: true } : null;
  }
  const line = askPs(pid, 'args');
  return line === null ? null : { args: line.split(' ').slice(1), exact: false };
}
