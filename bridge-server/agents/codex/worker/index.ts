import type { Launch } from '../../headless/cli.ts';
import type { Account, WorkerSetup } from '../../headless/driver.ts';
import { headlessWorker } from '../../headless/worker.ts';
import type { Worker } from '../../worker.ts';
import { startAppServer, withAppServer } from '../app-server.ts';
import { askAccount } from '../catalog.ts';
import { accountOf, VENDOR } from '../notes.ts';
import { complete } from './complete.ts';
import { toollessServers } from './isolation.ts';
import { run } from './run.ts';
import { defaultModel } from './turn.ts';

function account({ program, cwd, env }: Launch): Promise<Account> {
  return withAppServer(
    program,
    cwd,
    async (ask) => {
      const { provider, billing, signedIn: signed_in } = await askAccount(ask);
      const default_model = await defaultModel(ask);
      return { signed_in, provider: VENDOR, account: accountOf(provider), billing, vendor: provider, default_model };
    },
    env,
  );
}

export function codexWorker(setup: WorkerSetup): Worker {
  return headlessWorker(
    {
      command: 'codex',
      install_command: 'npm install -g @openai/codex',
      login_command: 'codex login',
      provider: VENDOR,
      keyVariables: ['CODEX_API_KEY', 'OPENAI_API_KEY'],
      countsTokens: false,
      account,
      startRun: (launch) => startAppServer(launch),
      run,
      startCompletion: toollessServers(),
      complete,
    },
    setup,
  );
}
