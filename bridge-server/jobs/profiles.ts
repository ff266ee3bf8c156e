import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import type { JobRoute } from '../../shared/jobs/job.ts';
import { type Profile, profileSchema } from '../../shared/jobs/profile.ts';
import { Refusal } from '../../shared/refusal.ts';
import { PERMISSION_LEVELS } from '../../shared/sessions/permissions.ts';
import type { Config } from '../setup/config.ts';
import { expandTilde } from '../setup/paths.ts';
import { findProgram } from '../setup/self.ts';

const BUILT_IN = { claude: 'claude-code', codex: 'codex' } as const;

export type Profiles = ReturnType<typeof loadProfiles>;

export function routeOf({ worker, model, permissions, prefer_key }: Profile): JobRoute {
  return { worker, model, permissions, prefer_key };
}

export function describeWork({
  name,
  worker,
  permissions,
  directory,
}: Pick<Profile, 'name' | 'permissions' | 'directory'> & { worker: string }): string {
  return `${name}: ${worker}, "${permissions}" in ${directory}`;
}

/** Each agent may change the project by itself, and nothing else. A home directory is no project. */
function usualPermissions(worker: string, directory: string): Profile['permissions'] {
  if (directory === homedir() || directory === dirname(directory)) return 'ask';
  return worker === 'codex' ? 'auto' : 'edit';
}

/** The config's profiles, beside one for each installed CLI and `default`. `startedIn` is the usual directory. */
export function loadProfiles(config: Pick<Config, 'profiles'>, startedIn: string, configPath: string) {
  const installed = Object.entries(BUILT_IN).filter(([program]) => findProgram(program));
  const builtIn = [['default', installed[0]?.[1] ?? BUILT_IN.claude], ...installed].map(([name, worker]) => [
    name,
    profileSchema.parse({ worker }),
  ]);
  const settings: Config['profiles'] = { ...Object.fromEntries(builtIn), ...config.profiles };

  /** `from` is where the work was asked for, which counts unless the profile names a directory. */
  const allFrom = (from = startedIn) =>
    Object.entries(settings).map(([name, { model = null, permissions, directory: named, ...rest }]): Profile => {
      const directory = named ? resolve(startedIn, expandTilde(named)) : from;
      const unknown = rest.fallbacks.find(
        (other) => !Object.hasOwn(settings, other) && !Object.hasOwn(BUILT_IN, other),
      );
      if (unknown)
        throw new Refusal(
          'INVALID_INPUT',
          `profiles.${name}.fallbacks: No profile is named "${unknown}".`,
          `Correct ${configPath}.`,
        );
      return { ...rest, name, model, directory, permissions: permissions ?? usualPermissions(rest.worker, directory) };
    });
  const find = (name: string, from?: string) => allFrom(from).find((profile) => profile.name === name);

  function requireProfile(name: string, from?: string): Profile {
    const profile = find(name, from);
    if (profile) return profile;
    const hint = `The profiles are ${Object.keys(settings).join(', ')}.`;
    throw new Refusal('PROFILE_NOT_FOUND', `No profile is named ${JSON.stringify(name)}.`, hint);
  }

  /** On another agent, a profile's job may do no more than the profile itself would allow that agent. */
  function narrowed(level: Profile['permissions'], name: string, worker: string, directory: string) {
    const most = settings[name]?.permissions ?? usualPermissions(worker, directory);
    return PERMISSION_LEVELS.indexOf(level) > PERMISSION_LEVELS.indexOf(most) ? most : level;
  }

  function fallbacksOf(name: string, from?: string): Profile[] {
    const own = find(name, from);
    if (!own) return [];
    return own.fallbacks
      .flatMap((other) => find(other, own.directory) ?? [])
      .map((other) => ({ ...other, permissions: narrowed(other.permissions, name, other.worker, own.directory) }));
  }

  return {
    all: allFrom(),
    find,
    fallbacksOf,
    narrowed,
    require: requireProfile,
    /** For the person who approves work on it. */
    describe: (name: string, from?: string) => describeWork(requireProfile(name, from)),
  };
}
