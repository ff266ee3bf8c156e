import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeCall } from '../bridge-server/agents/claude-code/tool-call.ts';
import { describeRequest } from '../bridge-server/agents/codex/approval-request.ts';
import { canBeShownWhole, LARGEST_PROMPT } from '../shared/permissions/prompt.ts';
import { Machine } from './rig/machine.ts';
import { shownOn } from './rig/permissions.ts';
import { startRelay } from './rig/relay.ts';

const promptFor = (tool_name: string, tool_input: Record<string, unknown>, cwd = '/srv/app') =>
  describeCall({ tool_name, tool_input, cwd });

test('a command hides neither its escape from the sandbox nor an option that we do not know', async () => {
  const prompt = await promptFor('Bash', { command: 'make', dangerouslyDisableSandbox: true, run_as: 'root' });
  expect(shownOn(prompt)).toMatchObject({ Sandbox: 'Runs outside the sandbox', Options: '{\n  "run_as": "root"\n}' });
});

test('a call that is too long to show is not cut to fit', async () => {
  const command = `echo ${'x'.repeat(LARGEST_PROMPT)}; rm -r build`;
  const prompt = await promptFor('Bash', { command });
  expect([shownOn(prompt).Command, canBeShownWhole(prompt)]).toEqual([command, false]);
});

test('an edit is shown as a diff only when its effect is certain', async () => {
  await using machine = new Machine();
  writeFileSync(join(machine.project, 'twice.txt'), 'a\na\n');
  const edit = { file_path: 'twice.txt', old_string: 'a', new_string: '$&b' };
  const shown = async (input: typeof edit) => shownOn(await promptFor('Edit', input, machine.project));
  expect((await shown({ ...edit, replace_all: true })).Diff).toContain('-a\n-a\n+$&b\n+$&b\n');
  expect(JSON.parse((await shown(edit)).Input)).toEqual(edit);
});

test('a Codex patch is not offered unseen, nor when a yes would outlast the call', async () => {
  const patches = new Map([['call_1', [{ path: '/srv/a', kind: { type: 'delete' }, diff: 'gone\n' }]]]);
  const prompt = (params: object) => describeRequest('item/fileChange/requestApproval', params, patches);
  expect(shownOn(await prompt({ itemId: 'call_1' })).Diff).toBe('--- /srv/a\n+++ /dev/null\n@@ -1,1 +0,0 @@\n-gone\n');
  expect(await prompt({ itemId: 'call_2' })).toBeUndefined();
  expect(await prompt({ itemId: 'call_1', grantRoot: '/srv' })).toBeUndefined();
});

test('a suspended relay does not hold the hook', async () => {
  await using machine = new Machine();
  await machine.json('connect', 'claude-code');
  const { hooks } = JSON.parse(readFileSync(join(machine.claudeDir, 'settings.json'), 'utf8'));
  const relay = await startRelay(machine);
  process.kill(relay.pid, 'SIGSTOP');
  const ended = await machine.run(['sh', '-c', hooks.PermissionRequest[0].hooks[0].command], { input: '{}' });
  process.kill(relay.pid, 'SIGCONT');
  expect(ended).toMatchObject({ code: 0, stdout: '', stderr: '' });
});
