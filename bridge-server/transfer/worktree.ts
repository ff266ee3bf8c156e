import { readGit } from '../setup/git.ts';

const MOST_FILES = 100;

/** A repository's config can name content filters for `git status` to run. */
async function status(workdir: string): Promise<string> {
  const keys = (await readGit(workdir, ['config', '--list', '--name-only', '-z'])).split('\0');
  // A name that is not UTF-8 could not be passed back to git, so its filter would stay on.
  if (keys.some((key) => key.includes('\ufffd'))) throw new Error('The git config has a name that is not UTF-8.');
  const off = keys.filter((key) => key.startsWith('filter.'));
  const flags = ['--porcelain', '--branch', '--no-ahead-behind', '--no-renames', '--ignore-submodules=all'];
  return readGit(
    workdir,
    ['status', ...flags],
    [...off.map((key): [string, string] => [key, '']), ['core.quotePath', 'false']],
  );
}

/** The branch and the changed files. Undefined outside a repository, or where git fails. */
export async function worktreeState(workdir: string): Promise<string | undefined> {
  const printed = await status(workdir).catch(() => undefined);
  if (!printed) return undefined;
  const [branch = '', ...files] = printed.trimEnd().split('\n');
  return [
    `Branch: ${branch.replace('## ', '')}`,
    files.length ? 'Uncommitted changes (git status --short):' : 'No uncommitted changes.',
    ...files.slice(0, MOST_FILES),
    ...(files.length > MOST_FILES ? [`… and ${files.length - MOST_FILES} more`] : []),
  ].join('\n');
}
