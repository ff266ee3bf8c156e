import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { join as shell } from 'shlex';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { withAppServer } from '../bridge-server/agents/codex/app-server.ts';
import { pinModel } from '../bridge-server/agents/codex/pin.ts';
import { allowInDialog, CODEX_MODEL, setUpCodex, startDaemon } from './rig/codex.ts';
import { approve, draftOf, statusOf } from './rig/handoffs.ts';
import { BRIDGEDECK, Machine } from './rig/machine.ts';
import { inOrder, isTurn, overloading } from './rig/openai/mock.ts';
import { callTool, type Reply, say, serverError, usageLimit } from './rig/openai/replies.ts';
import { queryStore } from './rig/owner.ts';
import { kill } from './rig/process.ts';
import { startRelay } from './rig/relay.ts';
import { until } from './rig/until.ts';

const askToPublish = callTool('exec_command', {
  cmd: 'touch published',
  sandbox_permissions: 'require_escalated',
  justification: 'Publish it?',
});

/** What Codex records when the person reviews a hook. */
async function trustHook(machine: Machine, command: string): Promise<void> {
  const asMachine = [
    '#!/bin/sh',
    `exec env -i ${shell(Object.entries(machine.env).map((pair) => pair.join('=')))} codex "$@"`,
  ];
  const program = join(machine.root, 'codex-on-machine');
  writeFileSync(program, asMachine.join('\n'), { mode: 0o755 });
  const { data } = await withAppServer(program, machine.home, (ask) => ask('hooks/list', {}, z.any()));
  const { key, currentHash } = data[0].hooks.find((hook) => hook.command === command);
  appendFileSync(
    join(machine.codexDir, 'config.toml'),
    `\n[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`,
  );
}

test('hooks tell of a retry and of a wait for approval, and a killed process ends its session', async () => {
  await using machine = new Machine();
  const retried = Promise.withResolvers<void>();
  const script = inOrder(serverError(), askToPublish, say('Published.'));
  const { api, codex, tmux } = await setUpCodex(machine, script);
  const config = join(machine.codexDir, 'config.toml');
  writeFileSync(config, readFileSync(config, 'utf8').replace('stream_max_retries = 0', 'stream_max_retries = 1'));
  api.respond = async (request) => {
    if (api.requests.filter(isTurn).length > 1) await retried.promise;
    return script(request);
  };
  await machine.json('connect', 'codex');
  const relay = await startRelay(machine);
  const tui = await codex.open(tmux);
  await tui.ask('Publish the package');

  expect((await relay.session({ status: 'retrying' })).detail).toMatch(/^Attempt 1 failed: .*high demand/);
  retried.resolve();
  await relay.session({ status: 'waiting', detail: 'approval for touch published' });
  await tui.shows('Publish it?');
  await allowInDialog(tui);
  await relay.session({ status: 'idle' });
  kill(tui.pid, 'SIGKILL');
  await relay.session({ status: 'ended' });
});

test('a session that is handed off in mid-turn cannot run its next tool', async () => {
  await using machine = new Machine();
  const handedOff = Promise.withResolvers<Reply>();
  const { api, codex, tmux } = await setUpCodex(machine, inOrder(say('Begun.')));
  await machine.json('connect', 'codex');
  const relay = await startRelay(machine);
  const old = await codex.open(tmux);
  await old.ask('Publish the package');
  await relay.session({ status: 'idle' });
  api.respond = ({ model, text }) =>
    model === CODEX_MODEL && text.endsWith('Go on now') ? handedOff.promise : say('Carried on.');
  await old.ask('Go on now');
  await relay.session({ status: 'running' });

  const { handoff } = await relay.tool('prepare_handoff', { target: 'gpt-6.3-astra', reason: 'Too slow' });
  await approve(tmux, handoff.id);
  await tmux.open([...BRIDGEDECK, 'resume']);
  await expect.poll(() => statusOf(relay, handoff.id)).toBe('verified');
  handedOff.resolve(callTool('exec_command', { cmd: 'touch published' }));
  await until(() => api.requests.some(({ text }) => /blocked by PreToolUse hook: Bridgedeck/.test(text)));
  expect(existsSync(join(machine.project, 'published'))).toBe(false);
});

test('with no hooks, the daemon tells of a wait for approval and switches the model of the open terminal once', async () => {
  await using machine = new Machine();
  const { api, codex, tmux } = await setUpCodex(machine, inOrder(askToPublish));
  await startDaemon(machine);
  const relay = await startRelay(machine);
  const tui = await codex.open(tmux);
  await tui.ask('Publish the package');
  const session = await relay.session({ status: 'waiting', detail: 'your approval' });
  api.respond = overloading(CODEX_MODEL);
  await tui.shows('Publish it?');
  await allowInDialog(tui);

  const { id } = await draftOf(relay);
  await approve(tmux, id);
  const { approval_token, handoff } = await relay.tool('get_handoff', { handoff_id: id });
  expect(handoff.plan).toBe('pin');
  await relay.tool('execute_handoff', { handoff_id: id, approval_token });
  await tui.shows('Carried on.');
  await expect.poll(() => statusOf(relay, id)).toBe('verified');
  await relay.session({ id: session.id, status: 'idle', active_model: handoff.target, task: 'Publish the package' });

  await pinModel(machine.codexDir, session.id, { id, target: handoff.target, instructions: 'Sent after a crash' });
  await tui.ask('And the changelog');
  const next = await until(() => api.requests.filter(isTurn).find(({ text }) => text.includes('And the changelog')));
  expect(next.model).toBe(handoff.target);
  expect(next.text).not.toContain('Sent after a crash');
});

test('a switch in the open terminal resumes in a new one if Codex has closed by the reset', {
  timeout: 150_000,
}, async () => {
  await using machine = new Machine();
  const { api, codex, tmux } = await setUpCodex(
    machine,
    () => usageLimit(new Date(Date.now() + 30_000)),
    'subscription',
  );
  const daemon = await startDaemon(machine);
  const relay = await startRelay(machine, ['--no-desktop-notify'], { env: tmux.env });
  const tui = await codex.open(tmux);
  await tui.ask('Publish the package');
  await relay.session({ status: 'blocked' });
  await until(() => queryStore(machine, `SELECT 1 FROM sessions WHERE doc ->> '$.native.daemon_pid'`).length);
  const wait = { target: CODEX_MODEL, reason: 'It can wait', when: 'at_reset' };
  const { id, plan } = (await relay.tool('prepare_handoff', wait)).handoff;
  expect(plan).toBe('pin');
  await approve(tmux, id);
  const { approval_token } = await relay.tool('get_handoff', { handoff_id: id });
  await relay.tool('execute_handoff', { handoff_id: id, approval_token });

  kill(tui.pid, 'SIGKILL');
  await daemon.stop('SIGKILL');
  expect(await statusOf(relay, id)).toBe('scheduled');
  api.respond = () => say('Carried on.');
  // Now and then Codex loses the prompt, and it takes another half a minute to send it again.
  await expect.poll(() => statusOf(relay, id), { timeout: 100_000 }).toBe('verified');
  expect(api.requests.findLast(isTurn)?.text).toContain('Publish the package');
});

test("connecting and disconnecting keep the person's hooks, and their trust, as they were", async () => {
  await using machine = new Machine();
  const { codex } = await setUpCodex(machine, inOrder(say('Done.')));
  const file = join(machine.codexDir, 'hooks.json');
  const own = (name: string) => ({ hooks: [{ type: 'command', command: `touch ${name}` }] });
  const ran = (name: string) => existsSync(join(machine.project, name));
  writeFileSync(file, JSON.stringify({ hooks: { UserPromptSubmit: [own('untrusted')] } }));
  expect(await machine.json('connect', 'codex')).toMatchObject({ changed: file });
  expect(await machine.json('connect', 'codex')).toMatchObject({ changed: null });

  // A hook that comes after ours moves up when ours goes, and Codex files trust by position.
  const settings = JSON.parse(readFileSync(file, 'utf8'));
  settings.hooks.UserPromptSubmit.push(own('trusted'));
  writeFileSync(file, JSON.stringify(settings));
  await trustHook(machine, 'touch trusted');

  await machine.json('disconnect', 'codex');
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual({
    hooks: { UserPromptSubmit: [own('untrusted'), own('trusted')] },
  });
  await codex.exec('Hello');
  expect([ran('trusted'), ran('untrusted')]).toEqual([true, false]);
  expect(readFileSync(join(machine.codexDir, 'config.toml'), 'utf8').match(/trusted_hash/g)).toHaveLength(1);
});
