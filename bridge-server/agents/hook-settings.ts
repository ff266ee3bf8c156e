import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { applyEdits, findNodeAtLocation, type JSONPath, modify, parse as parseJsonc, parseTree } from 'jsonc-parser';
import { join, quote } from 'shlex';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { parse } from '../../shared/parse.ts';
import { LONGEST_HOLD } from '../../shared/permissions/prompt.ts';
import { SECOND } from '../../shared/time.ts';
import { readJsonFile } from '../setup/json-file.ts';
import { type Paths, SOCKET_NAME } from '../setup/paths.ts';
import { findProgram, selfArgv } from '../setup/self.ts';

/** A shell comment that tells our hooks from the person's. */
export const MARK = '# bridgedeck';

const HELD_SECONDS = LONGEST_HOLD / SECOND;

/** How long an agent waits for a hook. Ours give up sooner by themselves. */
export const HOOK_SECONDS = { usual: 5, held: HELD_SECONDS + 5 };

const hookList = z.array(z.looseObject({ command: z.unknown().optional() }));
const settingsSchema = z.looseObject({
  hooks: z.record(z.string(), z.array(z.looseObject({ hooks: hookList.default([]) }))).optional(),
  disableAllHooks: z.unknown().optional(),
});
type Settings = z.infer<typeof settingsSchema>;

export const isOurs = ({ command }: { command?: unknown }) => typeof command === 'string' && command.endsWith(MARK);

/**
 * Posts the hook's payload to the relay's socket and prints the answer. It holds no secret, only our relay can
 * answer it, and with the relay down it fails at once and says nothing. curl starts in a third of Node's time,
 * but cannot open a Windows pipe.
 * A `held` hook waits for the person, but first checks that the relay answers at all: a suspended one would not.
 */
export function postCommand(paths: Paths, source: string, held = false): string {
  if (process.platform === 'win32' || !findProgram('curl')) {
    return join([...selfArgv(paths), 'hook', source, ...(held ? ['--held'] : [])]);
  }
  const curl = (seconds: number, ...request: string[]) =>
    join(['curl', '-q', '-sf', '-m', `${seconds}`, '--noproxy', '*', '--unix-socket', SOCKET_NAME, ...request]);
  const check = held ? [curl(2, '-o', '/dev/null', 'http://relay/healthz')] : [];
  const post = curl(held ? HELD_SECONDS : 2, '-H', 'Expect:', '--data-binary', '@-', `http://relay/hooks/${source}`);
  return [`cd ${quote(paths.home)}`, ...check, post].join(' && ');
}

export function hookCommand(paths: Paths, source: string, held = false): string {
  return `{ ${postCommand(paths, source, held)}; } 2>/dev/null || true ${MARK}`;
}

export function readSettings<T>(path: string, schema: z.ZodType<T>): { text: string; settings: T } {
  const { text, value } = readJsonFile(path);
  return { text, settings: parse(schema, value, `Correct ${path}. It was left as it is.`) };
}

const read = (path: string) => readSettings(path, settingsSchema);

/** The library takes the character before an array's `]` for a space, and leaves it behind. */
function withoutLastItem(text: string, path: JSONPath): string | undefined {
  const tree = parseTree(text);
  const item = tree && findNodeAtLocation(tree, path);
  const [before, last] = (item?.parent?.type === 'array' && item.parent.children?.slice(-2)) || [];
  if (!before || !last || last !== item) return undefined;
  return text.slice(0, before.offset + before.length) + text.slice(last.offset + last.length);
}

/** Edits in place, so that the rest of the file keeps its layout. */
export function edit(text: string, path: JSONPath, value: unknown): string {
  const shortened = value === undefined && withoutLastItem(text, path);
  if (shortened) return shortened;
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.startsWith('\t'), tabSize: indent.length };
  return applyEdits(text, modify(text, path, value, { formattingOptions }));
}

/** The widest thing that holds only our hooks, starting from the first of them. */
function nextOfOurs({ hooks = {} }: Settings): JSONPath | undefined {
  for (const [event, groups] of Object.entries(hooks)) {
    for (const [index, group] of groups.entries()) {
      const position = group.hooks.findIndex(isOurs);
      if (position === -1) continue;
      if (group.hooks.length > 1) return ['hooks', event, index, 'hooks', position];
      if (groups.length > 1) return ['hooks', event, index];
      return Object.keys(hooks).length > 1 ? ['hooks', event] : ['hooks'];
    }
  }
  return undefined;
}

function withoutOurs(text: string): string {
  const path = nextOfOurs(settingsSchema.parse(parseJsonc(text) ?? {}));
  return path ? withoutOurs(edit(text, path, undefined)) : text;
}

export function save(path: string, text: string): string {
  mkdirSync(dirname(path), { recursive: true });
  // This keeps the file's mode, and follows a link into a dotfiles repository. An agent may later put secrets in a new one.
  writeFileAtomic.sync(path, text, existsSync(path) ? {} : { mode: 0o600 });
  return path;
}

function ourCommands({ hooks }: Settings, event: string): unknown[] {
  return (hooks?.[event] ?? []).flatMap((group) => group.hooks.filter(isOurs)).map(({ command }) => command);
}

/** `held` has, by event, the commands that may wait for the person. */
export function addHooks(
  path: string,
  events: string[],
  command: string,
  held: Record<string, string> = {},
): string | null {
  const { text, settings } = read(path);
  const hooks = [
    ...events.map((event) => ({ event, command, timeout: HOOK_SECONDS.usual })),
    ...Object.entries(held).map(([event, command]) => ({ event, command, timeout: HOOK_SECONDS.held })),
  ];
  if (hooks.every(({ event, command }) => ourCommands(settings, event).join() === command)) return null;
  const start = withoutOurs(text.trim() ? text : '{}\n');
  return save(
    path,
    hooks.reduce(
      (edited, { event, ...hook }) => edit(edited, ['hooks', event, -1], { hooks: [{ type: 'command', ...hook }] }),
      start,
    ),
  );
}

export function removeHooks(path: string): string | null {
  const { text } = read(path);
  const cleaned = withoutOurs(text);
  return cleaned === text ? null : save(path, cleaned);
}

/** Whether our hooks are in `path`, and neither it nor any of `overrides` turns hooks off. */
export function hooksAreOn(path: string, events: string[], overrides: string[] = []): boolean {
  try {
    const { settings } = read(path);
    const all = [settings, ...overrides.map((file) => read(file).settings)];
    return events.every((event) => ourCommands(settings, event).length) && !all.some((file) => file.disableAllHooks);
  } catch {
    return false;
  }
}
