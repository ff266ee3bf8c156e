import { mkdtempDisposableSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import picomatch from 'picomatch';
import { isTestFile } from '../../shared/deck/measurement.ts';
import type { FileCount } from '../../shared/deck/model.ts';
import { MINUTE } from '../../shared/time.ts';
import { readGit } from '../setup/git.ts';
import { isRepository } from './repository.ts';

const LIST = ['--work-tree=.', 'ls-files', '-z', '--cached', '--others', '--exclude-standard'];

/** What git tracks or would track. A plain folder borrows an empty repository, so its .gitignore counts too. */
async function unignored(root: string): Promise<string[]> {
  const list = async (gitDir: string[]) => (await readGit(root, [...gitDir, ...LIST], [], MINUTE)).split('\0');
  if (isRepository(root)) return list([]);
  using empty = mkdtempDisposableSync(join(tmpdir(), 'bridgedeck-'));
  await readGit(empty.path, ['init', '--bare', '--template=']);
  return await list([`--git-dir=${empty.path}`]);
}

const parentOf = (path: string) => path.slice(0, path.lastIndexOf('/', path.length - 2) + 1);

/** Those that are regular files on disk. The walk enters no link, so it cannot leave `root`. */
function present(root: string, listed: string[]): string[] {
  const wanted = new Set<string>();
  // macOS may keep a name decomposed on disk, and composed in git.
  for (const file of listed) {
    for (let path = file.normalize(); path && !wanted.has(path); path = parentOf(path)) wanted.add(path);
  }
  const files: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
      const path = (folder + entry.name).normalize();
      if (entry.isFile() && wanted.has(path)) files.push(path);
      else if (entry.isDirectory() && wanted.has(`${path}/`)) folders.push(`${folder}${entry.name}/`);
    }
  }
  return files;
}

/** A path covers what is below it. Brackets are not special, as routers name folders app/[id] and app/(shop). */
function covers(given: string): (file: string) => boolean {
  const path = given.normalize();
  const folder = `${path}/`;
  if (!/[*?{]/.test(path)) return (file) => file === path || file.startsWith(folder);
  const glob = path.replace(/[()[\]|+]/g, '\\$&');
  const patterns = [glob, `${glob}/**`].map((one) => picomatch.makeRe(one, { dot: true, windows: false }));
  // Most files lack one of the glob's plain words, and looking for those is several times faster than matching.
  const words = path.replace(/\{.*/s, '').match(/[\w-]+/g) ?? [];
  return (file) => words.every((word) => file.includes(word)) && patterns.some((pattern) => pattern.test(file));
}

/** Gives the files that a path could cover: those below the folder that it names before any wildcard. */
function candidates(files: string[]): (path: string) => string[] {
  const below = new Map([['', files]]);
  for (const file of files) {
    for (let folder = parentOf(file); folder; folder = parentOf(folder)) {
      if (!below.has(folder)) below.set(folder, []);
      below.get(folder)?.push(file);
    }
  }
  return (path) => {
    const start = path.normalize().replace(/[*?{].*/s, '*');
    return below.get(`${start}/`) ?? below.get(parentOf(start)) ?? [];
  };
}

function count(near: (path: string) => string[], paths: string[]): FileCount {
  const included = paths.filter((path) => !path.startsWith('!')).flatMap((path) => near(path).filter(covers(path)));
  const excluded = paths.filter((path) => path.startsWith('!')).map((path) => covers(path.slice(1)));
  const own = [...new Set(included)].filter((file) => !excluded.some((has) => has(file)));
  const tests = own.filter(isTestFile).length;
  return { source: own.length - tests, tests };
}

/** One count for each list of paths. */
export async function countFiles(root: string, lists: string[][]): Promise<FileCount[]> {
  const near = candidates(present(root, await unignored(root)));
  return lists.map((paths) => count(near, paths));
}
