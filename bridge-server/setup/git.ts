import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { SECOND } from '../../shared/time.ts';

type Setting = [key: string, value: string];

/** A repository's config can name programs for git to run. Content filters are left to the caller that reads content. */
const NO_PROGRAMS: Setting[] = [
  ['core.fsmonitor', ''],
  ['core.hooksPath', '/dev/null'],
];

/** Reads from a repository that we have no reason to trust. */
export async function readGit(directory: string, args: string[], extra: Setting[] = [], timeout = 5 * SECOND) {
  const settings = [...NO_PROGRAMS, ...extra];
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
  const options = { env, timeout, maxBuffer: 128 * 1024 * 1024 };
  return (await promisify(execFile)('git', ['-C', directory, ...args], options)).stdout;
}
