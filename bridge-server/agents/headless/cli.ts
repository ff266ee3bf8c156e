import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import spawn from 'cross-spawn';
import type * as z from 'zod';
import { Refusal } from '../../../shared/refusal.ts';
import { label } from '../../../shared/text.ts';
import { SECOND } from '../../../shared/time.ts';
import { parseJson } from '../json-lines.ts';
import { endTree, endWithRelay, HAS_GROUPS, treeOf } from '../process-tree.ts';
import { outputMeter } from './output-meter.ts';

export interface Launch {
  program: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export type Cli = ReturnType<typeof startCli>;

/** Starts a CLI that speaks lines of JSON, in a process group of its own. */
export function startCli({ program, cwd, env }: Launch, args: string[]) {
  const name = basename(program);
  const child = spawn(program, args, { cwd, env, detached: HAS_GROUPS, windowsHide: true });
  const { pid, stdin, stdout, stderr } = child;
  const { promise: broken, reject: fail } = Promise.withResolvers<never>();
  const exited = new Promise((resolve) => child.on('error', resolve).on('exit', resolve));
  const meter = outputMeter(name, fail);
  const listeners = new Set<(message: unknown) => void>();
  let lastWords = '';
  let unfinished = '';
  let ending: Promise<void> | undefined;

  function failed(what: string): Refusal {
    const words = label(stripVTControlCharacters(lastWords + unfinished.slice(0, 300)).slice(-400), 400);
    const message = `${name} ${what}${words ? `. It printed: ${words}` : '.'}`;
    return new Refusal('CLI_FAILED', message, `Check that "${name}" runs in a terminal, and that it is up to date.`);
  }

  function stray(text: string): void {
    lastWords = (lastWords + text).slice(-1000);
    meter.strayed(text.length);
  }

  function receive(line: string): void {
    const message = line.startsWith('{') ? parseJson(line) : undefined;
    if (message === undefined) stray(`${line}\n`);
    else for (const listener of listeners) listener(message);
  }

  // Not readline, which also ends a line at U+2028, and would buffer one that never ends.
  stdout?.setEncoding('utf8').on('data', (chunk: string) => {
    if (!meter.admits(chunk.length, unfinished.length)) return;
    const lines = chunk.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    for (const line of lines) receive(line);
  });
  stderr?.setEncoding('utf8').on('data', stray);
  stdin?.on('error', () => {});
  broken.catch(() => listeners.clear());
  child.on('error', ({ message }) =>
    fail(failed(existsSync(cwd) ? `did not start (${message})` : `cannot start in ${cwd}, which does not exist`)),
  );
  child.on('exit', async (code, signal) => {
    // Its last lines may be unread, yet a child of its own may hold the pipe open for good.
    await Promise.race([new Promise((resolve) => child.on('close', resolve)), sleep(SECOND, null, { ref: false })]);
    fail(failed(`ended ${signal ? `on ${signal}` : `with code ${code}`} before it had answered`));
  });
  // A CLI may finish its turn after its input closes.
  if (pid) endWithRelay(pid, exited);

  async function end(grace: number): Promise<void> {
    listeners.clear();
    if (!pid) return;
    const known = grace ? treeOf(pid) : [];
    if (grace) {
      stdin?.end();
      await Promise.race([exited, sleep(grace, null, { ref: false })]);
    }
    await endTree(pid, known);
    for (const pipe of [stdin, stdout, stderr]) pipe?.destroy();
  }

  return {
    pid,
    meter,
    /** Rejects with a Refusal once the process has died or flooded, or with what a listener threw. */
    broken,
    fail,
    failed,
    send(message: object): void {
      const line = JSON.stringify(message, (_, value) => (typeof value === 'string' ? value.toWellFormed() : value));
      meter.sent(line.length);
      stdin?.write(`${line}\n`);
    },
    /** Listens for the messages that fit `schema`. */
    on<T>(schema: z.ZodType<T>, listener: (message: T) => unknown): void {
      const hear = async (message: unknown) => {
        const parsed = schema.safeParse(message);
        if (parsed.success) await listener(parsed.data);
      };
      listeners.add((message) => hear(message).catch(fail));
    },
    /** Ends the whole tree. With a `grace`, in ms, the CLI first gets that long to leave by itself. */
    end(grace = 0): Promise<void> {
      ending ??= end(grace);
      return ending;
    },
  };
}

/** For a few questions that call no model. */
export async function briefly<T>(cli: Cli, talk: () => Promise<T>): Promise<T> {
  const timer = setTimeout(() => cli.fail(cli.failed('did not answer within 15 seconds')), 15 * SECOND);
  try {
    const answer = await Promise.race([cli.broken, talk()]);
    await cli.end(SECOND);
    return answer;
  } finally {
    clearTimeout(timer);
    await cli.end();
  }
}
