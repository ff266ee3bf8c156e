import { Refusal } from '../../../shared/refusal.ts';
import type { CompletionRun, RunResult, Worker } from '../worker.ts';
import type { Cli } from './cli.ts';
import { type Driver, type Prompt, SignedOut, type WorkerSetup } from './driver.ts';
import { mustCall, promptOf } from './prompt.ts';
import { signIn } from './sign-in.ts';
import { spareProcess } from './spare.ts';
import { agentTurn, completionTurn, unlessAborted } from './turn.ts';

/** The next process starts this many ms into a request, so as not to slow that request's own start. */
const HEAD_START = 1000;

// "tool_choice: type "any" is not supported for this model", "Invalid schema for response_format 'codex_output_schema'"
const UNENFORCEABLE = /tool_choice|schema|output_config|thinking/i;

/** All of a worker that is the same for every vendor. */
export function headlessWorker<Link extends { cli: Cli }>(driver: Driver<Link>, setup: WorkerSetup): Worker {
  const payer = signIn(driver, setup);
  const spare = spareProcess<Link>(setup.signal);

  function signedOut(error: unknown): never {
    if (!(error instanceof SignedOut)) throw error;
    payer.forget();
    spare.discard();
    throw new Refusal('SIGNED_OUT', `${driver.command} is not signed in.`, `Run: ${driver.login_command}`);
  }

  async function processFor(run: CompletionRun, preferKey: boolean) {
    const launch = await unlessAborted(run.signal, () => payer.launch(preferKey));
    const key = JSON.stringify([launch.program, launch.withKey, run.model]);
    return { key, start: () => driver.startCompletion(launch, run.model) };
  }

  async function complete(run: CompletionRun, prompt: Prompt): Promise<RunResult> {
    // Asking who pays takes as long as a start, so the key's process starts meanwhile. Unless chosen, it gets no prompt.
    const guess = payer.isUndecided(run.preferKey) && (await processFor(run, true));
    if (guess) spare.keep(guess.key, guess.start);
    const { key, start } = await processFor(run, run.preferKey);
    const starting = spare.take(key).then((warm) => warm ?? start());
    const link = await unlessAborted(run.signal, () => starting).catch((error) => {
      starting.then(({ cli }) => cli.end()).catch(() => {});
      throw error;
    });
    const timer = setTimeout(spare.keep, HEAD_START, key, start);
    const limits = { stop: prompt.stop, max_tokens: driver.countsTokens ? undefined : prompt.max_tokens };
    const result = await completionTurn(link.cli, run, limits, (voice) =>
      driver.complete(link, prompt, voice, run.model),
    )
      .catch(signedOut)
      .finally(() => clearTimeout(timer));
    // A process keeps the sign-in that it started with.
    if ('failure' in result && result.failure.reason === 'authentication_failed') spare.discard();
    else setImmediate(spare.keep, key, start);
    return result;
  }

  return {
    readiness(preferKey, fresh) {
      if (fresh) {
        payer.forget();
        spare.discard();
      }
      return payer.readiness(preferKey);
    },

    async run(run) {
      const launch = await unlessAborted(run.signal, () => payer.launch(run.preferKey));
      const link = driver.startRun({ ...launch, cwd: run.cwd }, run);
      return agentTurn(link.cli, run, (metered, voice) => driver.run(link, metered, voice)).catch(signedOut);
    },

    async complete(run) {
      const prompt = promptOf(run.request);
      const result = await complete(run, prompt);
      // Each API enforces only some schemas, and a forced call only on some models. The prompt asks for both anyway.
      const isRefused = 'failure' in result && UNENFORCEABLE.test(result.failure.message);
      return isRefused && (prompt.schema || mustCall(prompt)) ? complete(run, { ...prompt, enforce: false }) : result;
    },
  };
}
