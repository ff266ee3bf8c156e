import { once } from 'node:events';
import { existsSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import spawn from 'cross-spawn';
import { withoutSecrets } from '../../shared/conversation/redact.ts';
import type { Invocation } from '../../shared/named-actions/request.ts';
import { messageOf } from '../../shared/text.ts';
import { MINUTE, SECOND } from '../../shared/time.ts';
import { parseJson } from '../agents/json-lines.ts';
import { endTree, endWithRelay, HAS_GROUPS } from '../agents/process-tree.ts';
import { expandTilde } from '../setup/paths.ts';
import { conceal } from './conceal.ts';

const LONGEST_CREDENTIAL = 32_000;
const SHOWN_OUTPUT = 8000;
/** More than is shown, so that secrets are taken out before the cut, and more than a credential may be. */
const HELD_OUTPUT = 2 * LONGEST_CREDENTIAL;

export interface Outcome {
  ok: boolean;
  /** Follows the action's name: "succeeded". */
  ending: string;
  output: string;
}

function tailOf(stream: Readable | null): () => string {
  let text = '';
  stream?.setEncoding('utf8').on('data', (chunk: string) => {
    text = (text + chunk).slice(-HELD_OUTPUT);
  });
  return () => text;
}

/**
 * Becomes its arguments, unread, once it is sent a line. A relay that is killed before the guard is up would otherwise
 * leave the command running.
 */
const GATE = HAS_GROUPS ? ['/bin/sh', '-c', 'read -r _ && exec "$@" < /dev/null', 'bridgedeck'] : [];

async function run([program = '', ...args]: string[], cwd: string, env: Record<string, string>, until: AbortSignal) {
  until.throwIfAborted();
  const options = { cwd, env: { ...process.env, ...env }, detached: HAS_GROUPS, windowsHide: true };
  const [first = '', ...rest] = [...GATE, expandTilde(program), ...args];
  const child = spawn(first, rest, { ...options, stdio: [HAS_GROUPS ? 'pipe' : 'ignore', 'pipe', 'pipe'] });
  const [stdout, stderr] = [tailOf(child.stdout), tailOf(child.stderr)];
  const closed = new Promise((resolve) => child.on('close', resolve));
  await once(child, 'spawn');
  const { pid = 0 } = child;
  const exited = once(child, 'exit');
  const stop = () => endTree(pid);
  endWithRelay(pid, exited);
  child.stdin?.on('error', () => {}).end('\n');
  until.addEventListener('abort', stop);
  const [code, signal] = await exited.finally(() => until.removeEventListener('abort', stop));
  // A server that it started may hold the pipes open for good.
  await Promise.race([closed, sleep(SECOND, null, { ref: false })]);
  const fault = code === 0 ? null : `ended ${signal ? `on ${signal}` : `with code ${code}`}`;
  return { fault, stdout: stdout(), stderr: stderr() };
}

function fieldAt(value: unknown, path: string): unknown {
  const step = (inner: unknown, key: string) => (inner instanceof Object ? Reflect.get(inner, key) : undefined);
  return path.split('.').reduce(step, value);
}

/** Nothing that the command printed goes into an error, as any of it may be the secret. */
async function fetchCredential({ credential }: Invocation, cwd: string, until: AbortSignal) {
  if (!credential) return {};
  const { fault, stdout } = await run(credential.argv, cwd, {}, until);
  if (fault) throw new Error(`its credential command ${fault}. Run that in a terminal to see why`);
  const printed = stdout.trim();
  if (printed.length > LONGEST_CREDENTIAL) throw new Error(`its credential is over ${LONGEST_CREDENTIAL} characters`);
  const { env } = credential;
  const values =
    typeof env === 'string'
      ? [[env, printed]]
      : Object.entries(env).map(([name, path]) => [name, fieldAt(parseJson(printed), path)]);
  return Object.fromEntries(
    values.map(([name, value]) => {
      if (typeof value === 'string' && value && !value.includes('\0')) return [String(name), value];
      throw new Error(`its credential command gave no text for ${name}`);
    }),
  );
}

function shown(text: string, secrets: string[]): string {
  const clean = withoutSecrets(conceal(stripVTControlCharacters(text), secrets)).trim();
  return (clean.length > SHOWN_OUTPUT ? `…${clean.slice(-SHOWN_OUTPUT)}` : clean).toWellFormed();
}

/** Runs an approved action. Its credential exists only here and in that process's environment. Never rejects. */
export async function execute(invocation: Invocation, stopping: AbortSignal): Promise<Outcome> {
  const timeout = AbortSignal.timeout(Math.ceil(invocation.timeout_minutes * MINUTE));
  const until = AbortSignal.any([stopping, timeout]);
  const late = `was stopped after ${invocation.timeout_minutes} minutes`;
  const cwd = expandTilde(invocation.directory);
  try {
    if (!existsSync(cwd)) throw new Error(`${cwd} does not exist`);
    const env: Record<string, string> = await fetchCredential(invocation, cwd, until);
    const { fault, stdout, stderr } = await run(invocation.argv, cwd, env, until);
    const output = [stdout, stderr].flatMap((stream) => shown(stream, Object.values(env)) || []).join('\n');
    if (timeout.aborted) return { ok: false, ending: late, output };
    return { ok: !fault, ending: fault ?? 'succeeded', output };
  } catch (error) {
    return { ok: false, ending: timeout.aborted ? late : `did not start: ${messageOf(error)}`, output: '' };
  }
}
