import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Transcript } from '../../../tests/console/transcript.ts';
import { Machine } from '../../../tests/rig/machine.ts';
import { outputOf } from '../../../tests/rig/process.ts';
import { startRelay } from '../../../tests/rig/relay.ts';
import type { Figure } from '../figure.ts';
import { millisecondsOf, sideBySide } from '../sampling.ts';
import { BARE_SERVER, startServer } from '../servers.ts';

export async function measure(): Promise<Figure[]> {
  await using machine = new Machine();
  await using bare = await startServer(machine, BARE_SERVER);
  const transcript = new Transcript(machine).prompt('Fix the build');
  const relay = await startRelay(machine, ['--no-desktop-notify']);
  await machine.json('connect', 'claude-code');
  const settings = JSON.parse(readFileSync(join(machine.claudeDir, 'settings.json'), 'utf8'));
  const hook: string = settings.hooks.PreToolUse[0].hooks[0].command;
  const payload = { hook_event_name: 'PreToolUse', session_id: transcript.id, transcript_path: transcript.path };
  const input = JSON.stringify({ ...payload, model: 'named-by-the-hook', tool_input: { command: 'npm test' } });

  // Claude Code runs every command hook through a shell, so the baseline gets one too.
  const timeOf = (command: string) => () =>
    millisecondsOf(async () => outputOf(await machine.run(['sh', '-c', command], { input })));
  const compare = async (what: string): Promise<Figure> => {
    const curl = timeOf(`curl -sf --data-binary @- ${bare.url}`);
    const { ours, baseline } = await sideBySide(100, { ours: timeOf(hook), baseline: curl });
    return { what, value: ours, unit: 'ms', baseline: { what: 'a bare curl', value: baseline } };
  };

  const up = await compare('A hook call');
  // The hook hides its own failures, so this shows that the calls arrived.
  await relay.session({ id: transcript.id, active_model: 'named-by-the-hook' });
  await relay.stop();
  return [{ ...up, target: { atMost: 1.5 } }, await compare('With the relay down')];
}
