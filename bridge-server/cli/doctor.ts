import { existsSync } from 'node:fs';
import type { ApproverView, Overview, SourceStatus } from '../../shared/api.ts';
import type { Adapter } from '../agents/adapter.ts';
import { createAdapters } from '../agents/index.ts';
import { loadProfiles } from '../jobs/profiles.ts';
import { openChannels } from '../notify/channels.ts';
import { type Config, loadConfig } from '../setup/config.ts';
import type { Paths } from '../setup/paths.ts';
import { EXTENSION_FOLDER, selfCommand, VERSION } from '../setup/self.ts';
import { type Surroundings, surroundings } from '../upkeep/surroundings.ts';
import { checkAudit } from './audit.ts';
import { connectToRelay } from './client.ts';
import { type Check, ok, warning } from './doctor-check.ts';
import { checkService, compareWithShell } from './doctor-service.ts';
import { answer, type Common, explain, table, warn } from './output.ts';
import { pauseNotice } from './pause-notice.ts';
import { runningRelay } from './service-state.ts';

async function attempt(name: string, check: () => Promise<Check[]> | Check[]): Promise<Check[]> {
  try {
    return await check();
  } catch (error) {
    return [{ name, status: 'failed', detail: explain(error) }];
  }
}

function checkSource(source: SourceStatus): Check[] {
  const { name, program, install_command, looked_in, connected, connect_command, problem } = source;
  if (!install_command) return [];
  if (!program) return [warning(name, `Not on PATH. Install it with: ${install_command}`)];
  return [
    problem ? warning(name, problem) : ok(name, `${program}, with sessions in ${looked_in.join(', ')}`),
    connected
      ? ok(`${name} hooks`, 'Installed')
      : warning(`${name} hooks`, `Not on. Add them with: ${connect_command}`),
  ];
}

async function checkServer(adapter: Adapter): Promise<Check[]> {
  const { name, connect_command } = adapter.status();
  const fault = await adapter.serverFault?.().catch(explain);
  return fault ? [warning(`${name} MCP`, `${fault} To mend it: ${connect_command}`)] : [];
}

/** It is optional, so doing without it is no warning. */
function checkExtension(approvers: ApproverView[]): Check {
  const paired = approvers.flatMap(({ kind, name }) => (kind === 'extension' ? [name] : []));
  const howTo = `To add it, turn on Developer mode at chrome://extensions, and Load unpacked: ${EXTENSION_FOLDER}`;
  return ok('Extension', paired.length ? `Paired with ${paired.join(', ')}. It loads from ${EXTENSION_FOLDER}` : howTo);
}

function checkDesktop({ terminal, notifier }: Surroundings): Check[] {
  return [
    terminal ? ok('Terminal', terminal) : warning('Terminal', 'The relay can open none, so Resume shows a command.'),
    notifier
      ? ok('Notifications', notifier)
      : warning('Notifications', 'No desktop notifier was found, so only --notify and the extension can reach you.'),
  ];
}

/** A running relay is asked what it finds, as its environment may differ from this shell's. */
async function checkRelay(paths: Paths, config: Pick<Config, 'terminal'>): Promise<Check[]> {
  const command = selfCommand(paths);
  const adapters = createAdapters({ paths, command });
  const shell = { ...surroundings(config), sources: adapters.map((adapter) => adapter.status()) };
  const servers = (await Promise.all(adapters.map(checkServer))).flat();
  const relay = await runningRelay(paths);
  const service = await attempt('Service', () => [checkService(paths, relay)]);
  if (!relay) {
    return [
      warning('Relay', `Not running. Start it with: ${command}`),
      ...service,
      ...checkDesktop(shell),
      ...shell.sources.flatMap(checkSource),
      ...servers,
      checkExtension([]),
    ];
  }
  const overview = await connectToRelay(paths).get<Overview>('overview');
  const { version, sources, approvers } = overview;
  const paused = pauseNotice(overview);
  const stale = warning('Relay', `Version ${version} is running, and this is ${VERSION}. Restart it.`);
  return [
    version === VERSION ? ok('Relay', relay.url) : stale,
    ...(paused ? [warning('Pause', paused)] : []),
    ...service,
    ...compareWithShell({ ...relay, sources }, shell),
    ...checkDesktop(relay),
    ...sources.flatMap(checkSource),
    ...servers,
    checkExtension(approvers),
  ];
}

export async function doctor(common: Common): Promise<void> {
  const { paths } = common;
  let terminal: Config['terminal'];
  async function checkConfig(): Promise<Check[]> {
    const config = loadConfig(paths);
    terminal = config.terminal;
    loadProfiles(config, process.cwd(), paths.config);
    await openChannels(config.notify, false);
    return [ok('Config', existsSync(paths.config) ? paths.config : `Defaults, as there is no ${paths.config}`)];
  }
  const checks = [
    ok('Bridgedeck', `${VERSION} on Node ${process.versions.node}, with its state in ${paths.home}`),
    ...(await attempt('Config', checkConfig)),
    ...(await attempt('Relay', () => checkRelay(paths, { terminal }))),
    ...(await attempt('Audit log', () =>
      existsSync(paths.database) ? [ok('Audit log', `${checkAudit(paths)} entries`)] : [],
    )),
  ];
  const failed = checks.find(({ status }) => status === 'failed');
  answer(common, { ok: !failed, checks }, table(checks.map(({ status, name, detail }) => [status, name, detail])));
  if (!failed) return;
  warn(failed.detail);
  process.exitCode = 1;
}
