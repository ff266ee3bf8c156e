import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { until } from './until.ts';

export interface StartOptions {
  cwd?: string;
  env?: Record<string, string | undefined>;
  /** Standard input, which is then closed. */
  input?: string;
  /** Gives it a process group of its own, and sends signals to all of that group as a terminal would. */
  group?: boolean;
}

export interface Finished {
  code: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
}

export interface Running extends AsyncDisposable {
  pid: number;
  finished: Promise<Finished>;
  /** Both streams so far, in the order that they arrived. */
  output(): string;
  /** Waits for standard output to match, and fails at once if the process ends first. */
  printed(pattern: RegExp, timeout?: number): Promise<RegExpExecArray>;
  stop(signal?: NodeJS.Signals): Promise<Finished>;
}

export async function start([program = '', ...args]: string[], options: StartOptions = {}): Promise<Running> {
  const { cwd, env, input, group = false } = options;
  const child = spawn(program, args, { cwd, env, detached: group });
  await once(child, 'spawn');
  const pid = Number(child.pid);

  const seen = { stdout: '', stderr: '' };
  let output = '';
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (chunk) => {
      seen[stream] += chunk;
      output += chunk;
    });
  }
  // A program may exit without reading its input.
  child.stdin.on('error', () => {}).end(input);

  let ended = false;
  const finished = once(child, 'close').then(([code, signal]): Finished => {
    ended = true;
    return { code, signal, ...seen };
  });

  function stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<Finished> {
    if (!ended) kill(group ? -pid : pid, signal);
    return finished;
  }

  return {
    pid,
    finished,
    stop,
    output: () => output,
    async printed(pattern, timeout) {
      const match = () => pattern.exec(stripVTControlCharacters(seen.stdout));
      await until(() => match() || ended, { what: `${program} to print ${pattern}`, show: () => output, timeout });
      const found = match();
      if (!found) throw new Error(`${program} ended without printing ${pattern}:\n${output}`);
      return found;
    },
    async [Symbol.asyncDispose]() {
      const force = setTimeout(stop, 5000, 'SIGKILL');
      await stop();
      clearTimeout(force);
    },
  };
}

export async function run(argv: string[], options?: StartOptions): Promise<Finished> {
  return (await start(argv, options)).finished;
}

/** The standard output of a command that had to succeed. */
export function outputOf({ code, signal, stdout, stderr }: Finished): string {
  if (code !== 0) throw new Error(`The command ended with ${signal ?? code}:\n${stderr}${stdout}`);
  return stdout;
}

/** Signals a process that may have just ended by itself. */
export function kill(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (!(error instanceof Error && 'code' in error && error.code === 'ESRCH')) throw error;
  }
}
