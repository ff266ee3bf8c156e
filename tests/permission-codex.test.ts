import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { allowInDialog, setUpCodex, startDaemon } from './rig/codex.ts';
import { Machine } from './rig/machine.ts';
import { inOrder } from './rig/openai/mock.ts';
import { callTool, say } from './rig/openai/replies.ts';
import { approveAsOwner } from './rig/owner.ts';
import { cardsOf, cardWith, shownOn, wasMade, withdrawalOf } from './rig/permissions.ts';
import { startRelay } from './rig/relay.ts';
import { until } from './rig/until.ts';

const touch = (name: string) =>
  callTool('exec_command', {
    cmd: `touch ${name}`,
    sandbox_permissions: 'require_escalated',
    justification: `Make ${name}?`,
  });

const PATCH = `apply_patch <<'EOF'
*** Begin Patch
*** Add File: added.txt
+new
*** Update File: notes.txt
@@
-two
+second
*** End Patch
EOF`;

async function begin(machine: Machine, ...script: Parameters<typeof inOrder>) {
  const { api, codex, tmux } = await setUpCodex(machine, inOrder(...script));
  const config = join(machine.codexDir, 'config.toml');
  writeFileSync(config, `sandbox_mode = "read-only"\napproval_policy = "on-request"\n${readFileSync(config, 'utf8')}`);
  await startDaemon(machine);
  const relay = await startRelay(machine);
  const tui = await codex.open(tmux);
  await tui.ask('Tidy the project');
  return { api, relay, tui };
}

test("Codex's commands and patches are allowed, denied, or cleared by a local answer", async () => {
  await using machine = new Machine();
  const notes = join(machine.project, 'notes.txt');
  writeFileSync(notes, 'one\ntwo\n');
  const patch = callTool('exec_command', { cmd: PATCH });
  const { relay, tui } = await begin(machine, patch, touch('local'), touch('denied'), touch('allowed'), say('Tidied.'));

  const edits = await cardWith(relay, '+second');
  expect(shownOn(edits).Diff).toMatch(
    /added\.txt.*\n@@ -0,0 \+1,1 @@\n\+new\n.*notes\.txt\n.*\n one\n-two\n\+second\n/s,
  );
  await approveAsOwner(machine, edits);

  const local = await cardWith(relay, 'touch local');
  expect(shownOn(local)).toEqual({
    Command: expect.stringMatching(/bash -lc 'touch local'$/),
    Directory: machine.project,
    Sandbox: 'May run outside the sandbox',
    'Agent says': 'Make local?',
  });
  await tui.shows('Make local?');
  await allowInDialog(tui);
  await withdrawalOf(relay, local);

  const denied = await cardWith(relay, 'touch denied');
  expect((await approveAsOwner(machine, local)).status).toBe(409);
  await machine.json('reject', denied.id);
  await approveAsOwner(machine, await cardWith(relay, 'touch allowed'));
  await tui.shows('Tidied.');
  expect(['local', 'denied', 'allowed'].map((name) => wasMade(machine, name))).toEqual([true, false, true]);
  expect(readFileSync(notes, 'utf8')).toBe('one\nsecond\n');
  expect(await cardsOf(relay)).toEqual([]);
});

test('a killed relay allows Codex nothing, and the next one asks afresh', async () => {
  await using machine = new Machine();
  const { relay, tui } = await begin(machine, touch('made'), say('Tidied.'));
  const orphan = await cardWith(relay, 'touch made');
  await relay.stop('SIGKILL');

  const fresh = await cardWith(await startRelay(machine), 'touch made');
  expect(fresh.id).not.toBe(orphan.id);
  expect((await approveAsOwner(machine, orphan)).status).toBe(409);
  await tui.shows('Make made?');
  expect(wasMade(machine, 'made')).toBe(false);
  await approveAsOwner(machine, fresh);
  await until(() => wasMade(machine, 'made'));
});

test("a subagent's prompt makes its parent wait until it is answered", async () => {
  await using machine = new Machine();
  const { api, relay, tui } = await begin(machine, say('Tidied.'));
  await relay.session({ status: 'idle' });
  const { output } = callTool('spawn_agent', { task_name: 'look', message: 'Look around' });
  const parent = inOrder({ output: output.map((call) => ({ ...call, namespace: 'collaboration' })) }, say('Sent.'));
  const child = inOrder(touch('child'), say('Made.'));
  const parentRests = Promise.withResolvers<void>();
  api.respond = (request) =>
    request.headers['x-openai-subagent'] ? parentRests.promise.then(() => child(request)) : parent(request);
  await tui.ask('Delegate it');
  await tui.shows('Sent.');
  await relay.session({ status: 'idle' });
  parentRests.resolve();

  const card = await cardWith(relay, 'touch child');
  await relay.session({ status: 'waiting' });
  await approveAsOwner(machine, card);
  await relay.session({ status: 'idle' });
  await until(() => wasMade(machine, 'child'));
});
