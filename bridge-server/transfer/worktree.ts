import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { SECOND } from '../../shared/time.ts';

const MOST_FILES = 100;

async function git(workdir: string, args: string[], settings: [key: string, value: string][] = []): Promise<string> {
  const env = Object.fromEntries([
    ...Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_')),
    // With no protocol allowed, a partial clone cannot start a transport to fetch what it lacks.
    ['GIT_ALLOW_PROTOCOL', ''],
    ['GIT_OPTIONAL_LOCKS', '0'],
    // Unlike -c, these take a key with any character in it.
    ['GIT_CONFIG_COUNT', String(settings.length)],
    ...settings.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${index}`, key],
      [`GIT_CONFIG_VALUE_${index}`, value],
    ]),
  ]);
  const options = { env, timeout: 5 * SECOND, maxBuffer: 16 * 1024 * 1024 };
  return (await promisify(execFile)('git', ['-C', workdir, ...args], options)).stdout;
}

/** A repository's config can name programs for `git status` to run: a monitor, hooks and content filters. */
async function status(workdir: string): Promise<string> {
  const keys = (await git(workdir, ['config', '--list', '--name-only', '-z'])).split('\0');
  // A name that is not UTF-8 could not be passed back to git, so its filter would stay on.
  if (keys.some((key) => key.includes('\ufffd'))) throw new Error('The git config has a name that is not UTF-8.');
  const off = ['core.fsmonitor', ...keys.filter((key) => key.startsWith('filter.'))];
  const flags = ['--porcelain', '--branch', '--no-ahead-behind', '--no-renames', '--ignore-submodules=all'];
  return git(
    workdir,
    ['status', ...flags],
    [...off.map((key): [string, string] => [key, '']), ['core.hooksPath', '/dev/null'], ['core.quotePath', 'false']],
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
