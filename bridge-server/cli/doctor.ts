import { existsSync } from 'node:fs';
import type { ApproverView, Overview, SourceStatus } from '../../shared/api.ts';
import { createAdapters } from '../agents/index.ts';
import { terminalName } from '../handoffs/terminal.ts';
import { openChannels } from '../notify/channels.ts';
import { desktopProgram } from '../notify/desktop.ts';
import { loadConfig } from '../setup/config.ts';
import type { Paths } from '../setup/paths.ts';
import { EXTENSION_FOLDER, selfCommand, VERSION } from '../setup/self.ts';
import { checkAudit } from './audit.ts';
import { connectToRelay } from './client.ts';
import { answer, type Common, explain, table, warn } from './output.ts';

interface Check {
  name: string;
  /** With a warning, Bridgedeck works but does less. */
  status: 'ok' | 'warning' | 'failed';
  detail: string;
}

const ok = (name: string, detail: string): Check => ({ name, status: 'ok', detail });
const warning = (name: string, detail: string): Check => ({ name, status: 'warning', detail });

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

/** It is optional, so doing without it is no warning. */
function checkExtension(approvers: ApproverView[]): Check {
  const paired = approvers.flatMap(({ kind, name }) => (kind === 'extension' ? [name] : []));
  const howTo = `To add it, turn on Developer mode at chrome://extensions, and Load unpacked: ${EXTENSION_FOLDER}`;
  return ok('Extension', paired.length ? `Paired with ${paired.join(', ')}. It loads from ${EXTENSION_FOLDER}` : howTo);
}

/** A running relay knows more about its sources than this process, whose environment may differ. */
async function checkRelay(paths: Paths): Promise<Check[]> {
  const command = selfCommand(paths);
  const own = createAdapters({ paths, command }).map((adapter) => adapter.status());
  try {
    const client = connectToRelay(paths);
    const { version, sources, approvers } = await client.get<Overview>('overview');
    const stale = warning('Relay', `Version ${version} is running, and this is ${VERSION}. Restart it.`);
    return [
      version === VERSION ? ok('Relay', client.url) : stale,
      ...sources.flatMap(checkSource),
      checkExtension(approvers),
    ];
  } catch {
    return [
      warning('Relay', `Not running. Start it with: ${command}`),
      ...own.flatMap(checkSource),
      checkExtension([]),
    ];
  }
}

async function checkConfig(paths: Paths): Promise<Check[]> {
  const config = loadConfig(paths);
  await openChannels(config.notify, false);
  const terminal = terminalName(config.terminal);
  const desktop = desktopProgram();
  return [
    ok('Config', existsSync(paths.config) ? paths.config : `Defaults, as there is no ${paths.config}`),
    terminal
      ? ok('Terminal', terminal)
      : warning('Terminal', 'None can be opened from here, so Resume shows a command.'),
    desktop
      ? ok('Notifications', desktop)
      : warning('Notifications', 'No desktop notifier was found. Install one, or use --notify.'),
  ];
}

export async function doctor(common: Common): Promise<void> {
  const { paths } = common;
  const checks = [
    ok('Bridgedeck', `${VERSION} on Node ${process.versions.node}, with its state in ${paths.home}`),
    ...(await attempt('Config', () => checkConfig(paths))),
    ...(await checkRelay(paths)),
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
