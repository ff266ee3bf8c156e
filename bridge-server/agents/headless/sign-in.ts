import { mkdirSync } from 'node:fs';
import { Refusal } from '../../../shared/refusal.ts';
import { MINUTE, SECOND } from '../../../shared/time.ts';
import { findProgram } from '../../setup/self.ts';
import type { Readiness } from '../worker.ts';
import type { Cli, Launch } from './cli.ts';
import type { Account, Driver, WorkerSetup } from './driver.ts';

/** Decides who pays, by the names of variables and the CLI's own word. No credential's value is looked at. */
export function signIn<Link extends { cli: Cli }>(driver: Driver<Link>, { home, env }: WorkerSetup) {
  const { command, keyVariables, login_command } = driver;
  const known = new Map<boolean, { account: Promise<Account>; until: number }>();
  const hasKey = () => keyVariables.some((name) => name in env);

  function launchOf(withKey: boolean): Launch {
    const program = findProgram(command, env.PATH);
    if (!program) {
      throw new Refusal('CLI_MISSING', `"${command}" is not on the relay's PATH.`, `Run: ${driver.install_command}`);
    }
    mkdirSync(home, { recursive: true, mode: 0o700 });
    const hidden = Object.fromEntries(withKey ? [] : keyVariables.map((name) => [name, undefined]));
    return { program, cwd: home, env: { ...env, ...hidden } };
  }

  function accountOf(withKey: boolean): Promise<Account> {
    const last = known.get(withKey);
    if (last && last.until > Date.now()) return last.account;
    const entry = { account: driver.account(launchOf(withKey)), until: Date.now() + 10 * MINUTE };
    known.set(withKey, entry);
    // The person may be about to put it right.
    const doubt = () => Object.assign(entry, { until: Date.now() + 2 * SECOND });
    entry.account.then(({ signed_in }) => signed_in || doubt(), doubt);
    return entry.account;
  }

  const usesKey = async (preferKey: boolean) => hasKey() && (preferKey || (await accountOf(false)).billing !== 'flat');

  return {
    forget: () => known.clear(),
    /** Whether a launch will wait for the CLI's first word on whether a plan could pay instead of the key. */
    isUndecided: (preferKey: boolean) => hasKey() && !preferKey && !known.has(false),
    async launch(preferKey: boolean): Promise<Launch & { withKey: boolean }> {
      const withKey = await usesKey(preferKey);
      return { ...launchOf(withKey), withKey };
    },
    async readiness(preferKey: boolean): Promise<Readiness> {
      const basics = { program: findProgram(command, env.PATH), login_command };
      try {
        return { ...basics, ...(await accountOf(await usesKey(preferKey))) };
      } catch {
        const nobody = { signed_in: false, account: null, vendor: '', default_model: null };
        return { ...basics, ...nobody, provider: driver.provider, billing: 'unknown' };
      }
    },
  };
}
