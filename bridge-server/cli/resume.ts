import { once } from 'node:events';
import spawn from 'cross-spawn';
import type { HandoffView } from '../../shared/handoffs/handoff.ts';
import { Refusal } from '../../shared/refusal.ts';
import { messageOf, visible } from '../../shared/text.ts';
import type { Launch } from '../handoffs/launcher.ts';
import { shellLine } from '../setup/shell.ts';
import { type Client, connectToRelay } from './client.ts';
import { answer, type Common, warn } from './output.ts';
import { isResumable } from './resumable.ts';

async function onlyResumable(client: Client): Promise<string> {
  const { handoffs } = await client.get<{ handoffs: HandoffView[] }>('handoffs');
  const ids = handoffs.filter(isResumable).map(({ id }) => id);
  if (ids.length === 1 && ids[0]) return ids[0];
  throw ids.length
    ? new Refusal('INVALID_INPUT', 'Several handoffs can be resumed.', `Name one: ${ids.join(', ')}.`)
    : new Refusal('HANDOFF_NOT_FOUND', 'No handoff is ready to resume.', 'Approve one with "bridgedeck approve".');
}

async function runAgent({ argv: [name = '', ...args], program, cwd, env }: Launch): Promise<number> {
  const variables = Object.entries({ ...process.env, ...env, PWD: cwd }).filter(
    ([, value]) => typeof value === 'string',
  );
  const agent = spawn(program ?? name, args, { cwd, env: Object.fromEntries(variables), stdio: 'inherit' });
  // Ctrl+C is the agent's to handle, and the terminal sends it to both of us.
  process.on('SIGINT', () => {});
  process.on('SIGTERM', () => agent.kill());
  try {
    const [code] = await once(agent, 'exit');
    return code ?? 1;
  } catch (error) {
    throw new Refusal(
      'LAUNCH_FAILED',
      `Cannot start ${name}: ${messageOf(error)}.`,
      'Put it on PATH, then propose again.',
    );
  }
}

export async function resume(common: Common, id: string | undefined, flags: { dryRun?: boolean }): Promise<void> {
  const client = connectToRelay(common.paths);
  const path = `handoffs/${encodeURIComponent(id ?? (await onlyResumable(client)))}/launch`;
  const launch = await client.post<Launch>(path, { pid: process.pid, dry_run: flags.dryRun });
  const { argv, cwd, session_id, notice } = launch;
  if (notice) warn(notice);
  if (flags.dryRun) answer(common, { argv, cwd, session_id, notice }, visible(shellLine(argv, cwd)));
  else process.exitCode = await runAgent(launch);
}
