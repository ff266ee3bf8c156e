import { mkdirSync } from 'node:fs';
import { Refusal } from '../../../shared/refusal.ts';
import { MINUTE, SECOND } from '../../../shared/time.ts';
import { findProgram } from '../../setup/self.ts';
import type { Readiness } from '../worker.ts';
import type { Cli, Launch } from './cli.ts';
import type { Driver, WorkerSetup } from './driver.ts';

/** How long an answer holds. After a failure or a sign-out, the person may be about to put it right. */
const [TRUSTED, DOUBTED] = [10 * MINUTE, 2 * SECOND];
/** Someone who signs in to a plan expects the key to stop paying soon. */
const WITHOUT_PLAN = 30 * SECOND;

/** One question to the CLI, asked again only once its answer has run out. */
function question<T>(ask: () => Promise<T>, lifetimeOf: (answer: T) => number) {
  let last: { answer: Promise<T>; until: number } | undefined;
  return {
    forget(): void {
      last = undefined;
    },
    wasAsked: () => last !== undefined,
    answer(): Promise<T> {
      if (last && last.until > Date.now()) return last.answer;
      const entry = { answer: ask(), until: Number.POSITIVE_INFINITY };
      last = entry;
      entry.answer.then(lifetimeOf, () => DOUBTED).then((span) => Object.assign(entry, { until: Date.now() + span }));
      return entry.answer;
    },
  };
}

/** Decides who pays, by the names of variables and the CLI's own word. No credential's value is looked at. */
export function signIn<Link extends { cli: Cli }>(driver: Driver<Link>, { home, env }: WorkerSetup) {
  const { command, keyVariables, login_command } = driver;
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

  const account = (withKey: boolean) =>
    question(
      () => driver.account(launchOf(withKey)),
      ({ signed_in }) => (signed_in ? TRUSTED : DOUBTED),
    );
  const [keyed, keyless] = [account(true), account(false)];

  const askForPlan = async () =>
    (await driver.hasPlan?.(launchOf(false)).catch(() => undefined)) ?? (await keyless.answer()).billing === 'flat';
  const hasPlan = question(askForPlan, (found) => (found ? TRUSTED : WITHOUT_PLAN));
  const usesKey = async (preferKey: boolean) => hasKey() && (preferKey || !(await hasPlan.answer()));

  return {
    forget(): void {
      for (const asked of [keyed, keyless, hasPlan]) asked.forget();
    },
    /** Whether a launch will wait for the CLI's first word on whether a plan could pay instead of the key. */
    isUndecided: (preferKey: boolean) => hasKey() && !preferKey && !hasPlan.wasAsked(),
    async launch(preferKey: boolean): Promise<Launch & { withKey: boolean }> {
      const withKey = await usesKey(preferKey);
      return { ...launchOf(withKey), withKey };
    },
    async readiness(preferKey: boolean): Promise<Readiness> {
      const basics = { program: findProgram(command, env.PATH), login_command };
      try {
        const payer = (await usesKey(preferKey)) ? keyed : keyless;
        return { ...basics, ...(await payer.answer()) };
      } catch {
        const nobody = { signed_in: false, account: null, vendor: '', default_model: null };
        return { ...basics, ...nobody, provider: driver.provider, billing: 'unknown' };
      }
    },
  };
}
