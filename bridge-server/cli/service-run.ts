import { existsSync } from 'node:fs';
import { Refusal } from '../../shared/refusal.ts';
import { readInstalled } from '../upkeep/login-service.ts';
import { type Common, print, warn } from './output.ts';
import { runRelay } from './serve.ts';

/** What the service manager starts. Its output goes to a system log, so it prints no sign-in link. */
export async function runService(common: Common, settingsFile: string): Promise<void> {
  const { directory, env, flags } = readInstalled(settingsFile);
  if (!existsSync(directory)) {
    const message = `The service was installed from ${directory}, which is gone.`;
    throw new Refusal('DIRECTORY_MISSING', message, 'Run "bridgedeck service install" again.');
  }
  process.chdir(directory);
  // The other managers set it themselves, in time for Node's own start-up.
  if (process.platform === 'win32') Object.assign(process.env, env);
  const relay = await runRelay(common, flags, { isService: true, warn });
  // Ending without a fault keeps the manager from trying again and again.
  print(relay ? `Running on ${relay.url}` : `Another relay is running on ${common.paths.home}, so the service ends.`);
}
