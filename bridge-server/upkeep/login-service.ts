import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { Refusal } from '../../shared/refusal.ts';
import { label, messageOf } from '../../shared/text.ts';
import { MINUTE } from '../../shared/time.ts';
import type { ServeFlags } from '../cli/serve.ts';
import { defaultHome } from '../setup/paths.ts';
import { findProgram } from '../setup/self.ts';
import { launchd } from './managers/launchd.ts';
import type { Launch, Manager, Step } from './managers/manager.ts';
import { systemd } from './managers/systemd.ts';
import { taskScheduler } from './managers/task-scheduler.ts';

/** Kept in a private file: a webhook's URL is a secret, and any user can read a command line. */
export interface Installed extends Launch {
  home: string;
  /** Where `service install` ran. */
  directory: string;
  flags: ServeFlags;
}

export function readInstalled(file: string): Installed {
  try {
    return JSON.parse(readFileSync(file, 'utf8'));
  } catch {
    throw new Refusal('BAD_SERVICE', `${file} is missing or damaged.`, 'Run "bridgedeck service install" again.');
  }
}

function managerOf(platform: NodeJS.Platform, folder: string): Manager {
  if (platform === 'darwin') return launchd(folder);
  return platform === 'win32' ? taskScheduler(folder) : systemd();
}

function writePrivate(file: string, content: string | Buffer): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(file, content, { mode: 0o600 });
}

export type LoginService = ReturnType<typeof loginService>;

/** A person has one, whichever state directory it serves. */
export function loginService(platform = process.platform) {
  const settingsFile = join(defaultHome(), 'service.json');
  const manager = managerOf(platform, dirname(settingsFile));
  const files = [manager.file, settingsFile];

  function faultOf({ args }: Step): string | null {
    const program = findProgram(manager.program);
    if (!program) return `${manager.program} is not on PATH`;
    const { status, stdout, stderr, error } = spawnSync(program, args, { encoding: 'utf8', timeout: 2 * MINUTE });
    if (status === 0) return null;
    const said = error ? messageOf(error) : label(stderr || stdout, 300);
    return `"${manager.program} ${args.join(' ')}" failed: ${said || `exit code ${status}`}`;
  }

  function run(steps: Step[]): void {
    for (const step of steps) {
      const fault = faultOf(step);
      if (!fault || step.optional) continue;
      const hint = `Try from a login session with ${manager.name}, or run "bridgedeck" in a terminal.`;
      throw new Refusal('SERVICE_FAILED', fault, hint);
    }
  }

  const isInstalled = () => existsSync(manager.file);
  const installed = () => (isInstalled() ? readInstalled(settingsFile) : null);

  /** Says whether there was one. */
  function uninstall(): boolean {
    const found = isInstalled();
    if (found) run(manager.disable);
    for (const file of files) rmSync(file, { force: true });
    if (found) run(manager.forget);
    return found;
  }

  return {
    manager,
    settingsFile,
    uninstall,
    start: () => run(manager.start),
    installed,

    /** For installing and uninstalling, which are how damaged settings are mended. */
    installedIfReadable(): Installed | null {
      try {
        return installed();
      } catch {
        return null;
      }
    },

    /** Why an installed service would not start at the next login, if it would not. */
    problem({ argv: [node = '', script = ''], directory }: Installed): string | null {
      const gone = [node, script, directory].find((path) => !existsSync(path));
      return gone ? `${gone} is gone` : faultOf(manager.query);
    },

    /** Replaces the earlier one. After a failure, that one is back, or there is none. */
    install(settings: Installed): void {
      const definition = manager.definition(settings);
      const earlier = files.filter(existsSync).map((file) => ({ file, content: readFileSync(file) }));
      uninstall();
      try {
        writePrivate(settingsFile, `${JSON.stringify(settings, null, 2)}\n`);
        writePrivate(manager.file, definition);
        run([...manager.enable, ...manager.start]);
      } catch (error) {
        uninstall();
        for (const { file, content } of earlier) writePrivate(file, content);
        if (isInstalled()) [...manager.enable, ...manager.start].forEach(faultOf);
        throw error;
      }
    },
  };
}
