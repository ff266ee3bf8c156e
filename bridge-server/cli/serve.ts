import { realpathSync, statSync } from 'node:fs';
import type { SourceStatus } from '../../shared/api.ts';
import { Refusal } from '../../shared/refusal.ts';
import { label } from '../../shared/text.ts';
import { namedRouter } from '../agents/airlock/address.ts';
import { type Relay, type RelayOptions, startRelay } from '../relay.ts';
import { VERSION } from '../setup/self.ts';
import { connectToRelay } from './client.ts';
import { bold, type Common, dim, print, warn } from './output.ts';
import { warnIfPaused } from './pause-notice.ts';
import type { Prompt } from './prompt.ts';

export interface ServeFlags {
  source?: string;
  routerUrl?: string;
  workdir?: string;
  task?: string;
  model?: string;
  provider?: string;
  models?: string[];
  notify?: string[];
  desktopNotify: boolean;
  open?: boolean;
  dryRun?: boolean;
  port?: number;
}

export const hasFlags = ({ desktopNotify, ...others }: ServeFlags) => !desktopNotify || Object.keys(others).length > 0;

export function existingDirectory(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return realpathSync(path);
  throw new Refusal('INVALID_INPUT', `--workdir ${path} is not a directory.`, "Name the session's directory.");
}

function describeSource({
  name,
  program,
  looked_in,
  install_command,
  connected,
  connect_command,
}: SourceStatus): string[] {
  if (!install_command) return [];
  const watching = `Watching ${name} in ${looked_in.join(', ')}`;
  if (!program) return [watching, `${name} is not on PATH. To install it:`, `  ${install_command}`];
  return connected
    ? [watching]
    : [watching, 'For its hooks and the MCP tools (optional), run:', `  ${connect_command}`];
}

function greet({ url, command, sources }: Relay, link: string): void {
  const lines = [
    `${bold(`Bridgedeck ${VERSION}`)} is running on ${url}`,
    '',
    `Console ${dim('(signs in once, within 10 minutes)')}:`,
    `  ${link}`,
    '',
    ...sources().flatMap(describeSource),
    '',
    'From another terminal:',
    `  ${command} status`,
    `  ${command} open`,
    '',
    process.stdin.isTTY
      ? 'Approvals are asked for here. Ctrl+C stops the relay.'
      : 'No terminal is attached. Approve with:',
    ...(process.stdin.isTTY ? [] : [`  ${command} approve`]),
  ];
  print(lines.join('\n'));
}

const openPrompt = async () => (await import('./prompt.ts')).openPrompt();

async function takeApprovals({ paths }: Common, prompt: Prompt): Promise<void> {
  const client = connectToRelay(paths);
  await warnIfPaused(client);
  await (await import('./approver.ts')).runApprover(client, prompt);
}

async function attach(common: Common, { open, ...forNewRelay }: ServeFlags): Promise<void> {
  // A yes in this terminal would really start an agent.
  if (forNewRelay.dryRun) {
    const message = `A relay is already running on ${common.paths.home}, so --dry-run would have no effect.`;
    throw new Refusal('ALREADY_RUNNING', message, 'Stop it first, or leave the flag out to attach to it.');
  }
  if (hasFlags(forNewRelay)) warn('The running relay keeps its own flags. Stop it first for these to apply.');
  if (!common.json) print('A relay is already running. Its console:');
  await (await import('./open.ts')).openConsole(common, { print: !open });
  if (!process.stdin.isTTY) return;
  print('Approvals are asked for here too. Ctrl+C leaves the relay running.');
  await takeApprovals(common, await openPrompt());
}

/** Starts a relay that runs until a signal. Null when one is already running. */
export async function runRelay(
  common: Common,
  flags: ServeFlags,
  host: Pick<RelayOptions, 'isService' | 'warn'>,
): Promise<Relay | null> {
  const { source, model, provider, port, desktopNotify, models = [], notify = [], dryRun = false } = flags;
  const workdir = flags.workdir && existingDirectory(flags.workdir);
  const given = {
    model,
    provider,
    workdir,
    task: flags.task && label(flags.task),
    directory: workdir ?? process.cwd(),
  };
  const relay = await startRelay({
    paths: common.paths,
    given,
    source,
    routerUrl: namedRouter(flags.routerUrl),
    models,
    notify,
    desktopNotify,
    dryRun,
    port,
    ...host,
  });
  if (!relay) return null;

  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => {
      relay.stop();
      process.exit();
    });
  }
  // A closed terminal or pipe is no reason to stop watching.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  return relay;
}

export async function serve(common: Common, flags: ServeFlags): Promise<void> {
  let prompt: Prompt | undefined;
  const relay = await runRelay(common, flags, { isService: false, warn: (error) => (prompt?.warn ?? warn)(error) });
  if (!relay) return attach(common, flags);
  const link = relay.link();
  if (common.json) print(JSON.stringify({ url: relay.url, link }));
  else greet(relay, link);
  if (flags.open) await (await import('./open.ts')).openInBrowser(relay.link());
  if (!process.stdin.isTTY) return;
  prompt = await openPrompt();
  await takeApprovals(common, prompt).catch(warn);
}
