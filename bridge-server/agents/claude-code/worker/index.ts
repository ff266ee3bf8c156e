import { execFile } from 'node:child_process';
import * as z from 'zod';
import { SECOND } from '../../../../shared/time.ts';
import { fieldsOf } from '../../conversation-format.ts';
import { briefly, type Launch } from '../../headless/cli.ts';
import type { Account, WorkerSetup } from '../../headless/driver.ts';
import { headlessWorker } from '../../headless/worker.ts';
import { parseJson } from '../../json-lines.ts';
import type { Worker } from '../../worker.ts';
import { initialize, startControl, UNSAVED } from '../control.ts';
import { complete, startCompletion } from './complete.ts';
import { run, startRun } from './run.ts';

const PROVIDER = 'anthropic';

const settingsSchema = z.object({ applied: z.object({ model: z.string() }) });

function account(launch: Launch): Promise<Account> {
  const control = startControl(launch, UNSAVED);
  return briefly(control.cli, async () => {
    const { billing, credential, vendor } = await initialize(control);
    const settings = settingsSchema.safeParse(await control.ask({ subtype: 'get_settings' }).catch(() => null));
    const default_model = settings.data?.applied.model ?? null;
    return { signed_in: credential !== null, provider: PROVIDER, account: credential, billing, vendor, default_model };
  });
}

/** The other methods can be either. */
const IS_PLAN = new Map<unknown, boolean>([
  ['none', false],
  ['claude.ai', true],
  ['oauth_token', true],
]);

/** It takes half as long as a session's start. Signed out, it prints its answer and exits with 1. */
function hasPlan({ program, cwd, env }: Launch): Promise<boolean | undefined> {
  return new Promise((resolve) => {
    execFile(program, ['auth', 'status'], { cwd, env, timeout: 15 * SECOND }, (_, output) =>
      resolve(IS_PLAN.get(fieldsOf(parseJson(output)).authMethod)),
    ).stdin?.end();
  });
}

export function claudeCodeWorker(setup: WorkerSetup): Worker {
  return headlessWorker(
    {
      command: 'claude',
      install_command: 'npm install -g @anthropic-ai/claude-code',
      login_command: 'claude auth login',
      provider: PROVIDER,
      keyVariables: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'],
      countsTokens: true,
      account,
      hasPlan,
      startRun,
      run,
      startCompletion,
      complete,
    },
    setup,
  );
}
