import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../../shared/refusal.ts';
import { SECOND } from '../../shared/time.ts';
import { namedRouter } from '../agents/airlock/address.ts';
import { isRunning } from '../agents/processes.ts';
import { loadProfiles } from '../jobs/profiles.ts';
import { openChannels } from '../notify/channels.ts';
import { loadConfig } from '../setup/config.ts';
import { type Paths, statePaths } from '../setup/paths.ts';
import { PACKAGE_ROOT, selfArgv, selfCommand } from '../setup/self.ts';
import { carriedVariables, secretVariables } from '../upkeep/environment.ts';
import { type Installed, type LoginService, loginService } from '../upkeep/login-service.ts';
import { answer, type Common, table } from './output.ts';
import { existingDirectory, hasFlags, type ServeFlags } from './serve.ts';
import { describeRunning, type RunningRelay, runningRelay } from './service-state.ts';

const PATIENCE = 15 * SECOND;

/** Finds now what would otherwise fail at login, where nobody sees it. */
async function checked(paths: Paths, flags: ServeFlags & { demo?: boolean }): Promise<ServeFlags> {
  if (flags.open || flags.demo) {
    throw new Refusal('INVALID_INPUT', 'A service takes neither --open nor --demo.', 'Leave the flag out.');
  }
  const config = loadConfig(paths);
  const workdir = flags.workdir && existingDirectory(flags.workdir);
  loadProfiles(config, workdir ?? process.cwd(), paths.config);
  await openChannels([...config.notify, ...(flags.notify ?? [])], false);
  namedRouter(flags.routerUrl);
  return { ...flags, workdir };
}

/** Gives the last answer, also when the wait was in vain. */
async function waitFor<T>(look: () => T | Promise<T>): Promise<T> {
  const deadline = performance.now() + PATIENCE;
  for (;;) {
    const found = await look();
    if (found || performance.now() > deadline) return found;
    await sleep(100);
  }
}

/** The relay ends without a fault, so no manager restarts it. Says whether it was running. */
async function stopRelay(home: string): Promise<boolean> {
  const relay = await runningRelay(statePaths(home));
  if (!relay?.is_service) return false;
  process.kill(relay.pid);
  if (await waitFor(() => !isRunning(relay.pid))) return true;
  throw new Refusal('SERVICE_FAILED', 'The relay did not stop.', `End process ${relay.pid}, then try again.`);
}

async function startedRelay({ manager }: LoginService, { home }: Installed): Promise<RunningRelay> {
  const relay = await waitFor(() => runningRelay(statePaths(home)));
  if (relay) return relay;
  const hint = manager.log ? `See: ${manager.log}` : 'Run "bridgedeck" in a terminal to see why.';
  throw new Refusal('SERVICE_FAILED', 'The service is installed, but its relay does not answer.', hint);
}

function requireInstalled(service: LoginService): Installed {
  const installed = service.installed();
  if (installed) return installed;
  throw new Refusal('NOT_FOUND', 'No service is installed.', 'Add it with "bridgedeck service install".');
}

function report(
  common: Common,
  service: LoginService,
  installed: Installed,
  relay: RunningRelay | null,
  notes: string[],
) {
  const { name, file, log } = service.manager;
  const { home, directory, env } = installed;
  // The rest of a webhook's URL is its secret.
  const flags = { ...installed.flags, notify: installed.flags.notify?.map((url) => `${URL.parse(url)?.host}/…`) };
  const problem = service.problem(installed);
  const rows = [
    ['Service', describeRunning(relay, log)],
    ['At login', problem ? `Will not start: ${problem}. Install it again.` : `Started by ${name}, from ${file}`],
    ['State', home],
    ['Directory', directory],
    ['Flags', JSON.stringify(flags)],
    ...Object.entries(env),
    ...(log ? [['Log', log]] : []),
  ];
  const state = { installed: true, running: relay?.is_service ?? false, url: relay?.url ?? null, problem };
  const facts = { manager: name, file, log, home, directory, flags, env, notes };
  answer(common, { ...state, ...facts }, [table(rows), ...notes].join('\n\n'));
}

export async function installService(common: Common, flags: ServeFlags): Promise<void> {
  const { paths } = common;
  const service = loginService();
  // Installing again is the remedy for a changed PATH, and must not cost a webhook.
  const keptFlags = hasFlags(flags) ? undefined : service.installedIfReadable()?.flags;
  const installed = {
    argv: [...selfArgv(paths), 'service', 'run', service.settingsFile],
    env: { ...carriedVariables(process.env), BRIDGEDECK_HOME: paths.home },
    home: paths.home,
    directory: process.cwd(),
    flags: await checked(paths, keptFlags ?? flags),
  };
  // A manager may return before the old relay has let go of the state.
  await stopRelay(paths.home);
  service.install(installed);
  const secrets = secretVariables(process.env);
  const notes = [
    keptFlags && hasFlags(keptFlags) && 'Kept the earlier flags. To drop them, uninstall first.',
    secrets.length && `Not copied, as they may hold secrets: ${secrets.join(', ')}. Jobs will run without them.`,
    PACKAGE_ROOT.includes('_npx') && "This copy is in npx's cache, which npm may clear. Prefer a global install.",
    `To sign in to the console: ${selfCommand(paths)} open`,
  ].filter((note) => typeof note === 'string');
  report(common, service, installed, await startedRelay(service, installed), notes);
}

export async function serviceStatus(common: Common): Promise<void> {
  const service = loginService();
  const installed = service.installed();
  if (installed) return report(common, service, installed, await runningRelay(statePaths(installed.home)), []);
  const howTo = `No service is installed. To add it: ${selfCommand(common.paths)} service install`;
  answer(common, { installed: false, running: false }, howTo);
}

export async function startService(common: Common): Promise<void> {
  const service = loginService();
  const installed = requireInstalled(service);
  service.start();
  const relay = await startedRelay(service, installed);
  answer(common, { running: relay.is_service, url: relay.url }, describeRunning(relay, service.manager.log));
}

export async function stopService(common: Common): Promise<void> {
  const stopped = await stopRelay(requireInstalled(loginService()).home);
  answer(common, { stopped }, stopped ? 'Stopped until the next login.' : 'The service is not running.');
}

export async function uninstallService(common: Common): Promise<void> {
  const service = loginService();
  const { home } = service.installedIfReadable() ?? common.paths;
  const removed = service.uninstall();
  // It outlives a manager that cannot be reached, as from an SSH session.
  await stopRelay(home);
  answer(common, { removed }, removed ? 'Removed the service. Its state is kept.' : 'No service is installed.');
}
