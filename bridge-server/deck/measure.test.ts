import { existsSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { addProject } from '../../shared/deck/projects.ts';
import { Machine } from '../../tests/rig/machine.ts';
import { commitAll, git, writeFiles } from '../../tests/rig/repository.ts';
import { measure } from './measure.ts';

async function counts(machine: Machine, ...lists: string[][]) {
  vi.stubEnv('HOME', machine.home);
  const project = addProject([], { directory: machine.project }).value;
  const { filesOf } = await measure(project, lists, new AbortController().signal);
  return lists.map(filesOf).map((files) => `${files?.source}+${files?.tests}`);
}

const FILES = {
  '.gitignore': 'dist/\n*.log\n',
  'src/a.ts': '',
  'src/a.test.ts': '',
  'src/.hidden': '',
  'src/debug.log': '',
  'src/deep/.gitignore': 'generated.ts\n',
  'src/deep/generated.ts': '',
  'src2/line\nbreak é.ts': '',
  'dist/a.js': '',
};

test.each(['a repository', 'a plain folder'])('ignored files do not count in %s', async (kind) => {
  await using machine = new Machine();
  writeFiles(machine.project, FILES);
  if (kind === 'a repository') await commitAll(machine);
  writeFiles(machine.project, { 'src/new.ts': '' });
  expect(await counts(machine, ['src'], ['dist'], ['**/*.ts'], ['src', '!**/.*'], ['src/a.ts', 'src/a.*'])).toEqual([
    ...['4+1', '0+0', '3+1', '2+1', '1+1'],
  ]);
  expect(existsSync(join(machine.project, '.git'))).toBe(kind === 'a repository');
});

test('files that were deleted, or lie behind a link, do not count', async () => {
  await using machine = new Machine();
  const outside = join(machine.home, 'outside');
  const at = (path: string) => join(machine.project, path);
  writeFiles(outside, { 'a.ts': '' });
  writeFiles(machine.project, { 'gone/a.ts': '', 'swapped/a.ts': '', 'kept/a.ts': '' });
  symlinkSync(outside, at('folder'));
  symlinkSync(join(outside, 'a.ts'), at('file.ts'));
  await commitAll(machine);
  for (const folder of ['gone', 'swapped']) rmSync(at(folder), { recursive: true });
  symlinkSync(outside, at('swapped'));
  await git(machine, 'config', 'core.worktree', outside);
  const none = [['gone'], ['swapped'], ['folder/**'], ['file.ts'], ['{..,x}/outside/*']];
  expect(await counts(machine, ['**'], ...none)).toEqual(['1+0', ...none.map(() => '0+0')]);
});

test("a router's folder names are not taken for patterns", async () => {
  await using machine = new Machine();
  writeFiles(machine.project, {
    'app/[id]/page.tsx': '',
    'app/(shop)/cart/page.tsx': '',
    'app/shop/a.tsx': '',
    'app/i/a.tsx': '',
  });
  const lists = [['app/[id]'], ['app/[id]/*.tsx'], ['app/(shop)'], ['app/(shop)/**/*.tsx'], ['app/{shop,i}']];
  expect(await counts(machine, ...lists)).toEqual(['1+0', '1+0', '1+0', '1+0', '2+0']);
});

test("a repository's own monitor program is not run", async () => {
  await using machine = new Machine();
  writeFiles(machine.project, FILES);
  await commitAll(machine);
  const monitor = machine.fake('monitor');
  await git(machine, 'config', 'core.fsmonitor', monitor.path);
  expect(await counts(machine, ['src2'])).toEqual(['1+0']);
  expect(monitor.calls()).toEqual([]);
  await git(machine, 'ls-files', '--others');
  expect(monitor.calls()).not.toEqual([]);
});

test('without git, a folder or a sound repository, it says which', async () => {
  await using machine = new Machine();
  writeFiles(machine.project, { '.git': 'gitdir: /nowhere' });
  await expect(counts(machine, ['src'])).rejects.toThrow('not a git repository');
  vi.stubEnv('PATH', machine.home);
  await expect(counts(machine, ['src'])).rejects.toThrow('Measuring needs git');
  rmSync(machine.project, { recursive: true });
  await expect(counts(machine, ['src'])).rejects.toThrow('There is no folder');
});
