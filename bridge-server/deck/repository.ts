import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { Refusal } from '../../shared/refusal.ts';
import { readGit } from '../setup/git.ts';

export function contains(outer: string, inner: string): boolean {
  const way = relative(outer, inner);
  return !isAbsolute(way) && way.split(sep)[0] !== '..';
}

/** A project here would take in all the others. */
export function isTooWide(directory: string): boolean {
  const home = existsSync(homedir()) ? realpathSync(homedir()) : homedir();
  return dirname(directory) === directory || contains(directory, home);
}

export function realDirectory(path: string, hint: string): string {
  if (isAbsolute(path) && existsSync(path) && statSync(path).isDirectory()) return realpathSync(path);
  throw new Refusal('DIRECTORY_MISSING', `There is no folder ${path}.`, hint);
}

export const isRepository = (root: string) => existsSync(join(root, '.git'));

/** The root of the work tree that a directory is in. A repository of dotfiles in the home folder does not count. */
export function treeAround(directory: string): string | undefined {
  if (isTooWide(directory)) return undefined;
  return isRepository(directory) ? directory : treeAround(dirname(directory));
}

/** All the work trees of one's repository, the main one first. */
export async function workTreesOf(directory: string): Promise<string[]> {
  const listed = await readGit(directory, ['worktree', 'list', '--porcelain']).catch(() => '');
  const trees = [...listed.matchAll(/^worktree (.+)\n(?!bare)/gm)]
    .map(([, path = '']) => path)
    .filter(isRepository)
    .map((path) => realpathSync(path))
    .filter((path) => !isTooWide(path));
  // For a submodule, git lists the folder of its objects instead.
  return trees.includes(directory) ? trees : [directory];
}

/** Null before the first commit, and outside a repository. */
export async function headOf(root: string): Promise<string | null> {
  if (!isRepository(root)) return null;
  return (await readGit(root, ['rev-parse', '--verify', 'HEAD']).catch(() => '')).trim() || null;
}

/** Whenever HEAD moves, one of these files changes. */
export async function headFiles(root: string): Promise<string[]> {
  const ask = async (args: string[]) => (await readGit(root, args).catch(() => '')).split('\n').filter(Boolean);
  const names = ['HEAD', 'packed-refs', 'reftable/tables.list', ...(await ask(['symbolic-ref', '--quiet', 'HEAD']))];
  const files = await ask(['rev-parse', ...names.flatMap((name) => ['--git-path', name])]);
  // Without a repository, the next thing to happen is "git init".
  return (isRepository(root) && files.length ? files : ['.git']).map((file) => resolve(root, file));
}
