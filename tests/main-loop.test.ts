import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callPageTool, launchBrowser } from '../scripts/lib/browser.ts';
import { inOrder, isTurn, startAnthropicMock } from './rig/anthropic/mock.ts';
import { callTool, overloaded, say } from './rig/anthropic/replies.ts';
import { installClaudeCode } from './rig/claude-code.ts';
import { BRIDGEDECK, Machine } from './rig/machine.ts';
import { startRelay } from './rig/relay.ts';
import { startTmux } from './rig/tmux.ts';
import { until } from './rig/until.ts';
import { startWebhookReceiver } from './rig/webhook-receiver.ts';

test('a session that stops on an overloaded model is noticed, handed off with approval, and resumed', async () => {
  await using machine = new Machine();
  const file_path = join(machine.project, 'plan.txt');
  writeFileSync(file_path, 'Step one: rename the parser.');
  const api = machine.own(await startAnthropicMock(inOrder(callTool('Read', { file_path }), overloaded())));
  const webhook = machine.own(await startWebhookReceiver());
  const desktop = machine.fake(process.platform === 'darwin' ? 'osascript' : 'notify-send');
  const claude = installClaudeCode(machine, api);
  const tmux = await startTmux(machine);
  const relay = await startRelay(machine, ['--notify', webhook.url], { env: tmux.env });

  // The real CLI fails mid-task. The relay shows that, and notifies with no tab open.
  const old = await claude.open(tmux, ['--permission-mode', 'acceptEdits']);
  await old.ask('Carry out the plan in plan.txt');
  const blocked = await relay.session({ status: 'blocked' });
  expect(blocked).toMatchObject({
    source: 'claude-code',
    blocked_reason: 'overloaded',
    resets_at: null,
    active_model: expect.stringContaining('opus'),
    workdir: machine.project,
    task: 'Carry out the plan in plan.txt',
  });
  await until(() => webhook.deliveries.length && desktop.calls().length);
  expect(webhook.deliveries[0]?.body).toContain('model overloaded');

  // A browser agent reads the session and proposes another model, but cannot execute by itself.
  const page = await machine.own(await launchBrowser()).newPage();
  await page.goto(relay.link);
  const tool = (name: string, input?: object) => callPageTool(page, name, input);
  const { session } = await until(() => tool('get_session').then((result) => result.ok && result));
  expect(session.id).toBe(blocked.id);
  const { routes } = await tool('get_routes');
  expect(routes.find((route) => route.is_active)).toMatchObject({ status: 'cooldown', context_window: 1_000_000 });
  const target = routes.find((route) => route.id.includes('haiku')).id;
  const { handoff } = await tool('prepare_handoff', { target, reason: 'Opus is overloaded.' });
  expect(handoff).toMatchObject({ status: 'pending_approval', tier: 1, from: blocked.active_model, target });
  const early = await tool('execute_handoff', { handoff_id: handoff.id, approval_token: 'a guess' });
  expect(early.error.code).toBe('APPROVAL_REQUIRED');

  // The person approves in a terminal, which wakes the agent.
  const decided = tool('get_handoff', { handoff_id: handoff.id, wait_seconds: 60 });
  const approver = await tmux.open([...BRIDGEDECK, 'approve', handoff.id]);
  expect(await approver.shows('[y/N]')).toContain(`This conversation has moved to ${target}`);
  await approver.press('y', 'Enter');
  const { approval_token } = await decided;
  const executed = await tool('execute_handoff', { handoff_id: handoff.id, approval_token });
  expect(executed).toMatchObject({ ok: true, already_executed: false, handoff: { status: 'executed' } });
  expect(executed.resume_command).toContain(`claude --resume ${blocked.id} --fork-session`);

  // Resume starts the real CLI. The mock holds its answer back: until then nothing is verified.
  const answer = Promise.withResolvers<void>();
  api.respond = (request) => (isTurn(request) ? answer.promise.then(() => say('Renamed.')) : say('OK'));
  await page.evaluate((key) => location.assign(`#/session?${new URLSearchParams({ key })}`), blocked.key);
  await page.locator('button::-p-text(Resume)').click();
  const resumed = await until(() => api.requests.find((request) => isTurn(request) && request.model === target));
  expect(resumed.text).toMatch(/Carry out the plan in plan\.txt.*Step one: rename the parser.*Carry on with/s);
  const statusNow = async () => (await tool('get_handoff', { handoff_id: handoff.id })).handoff.status;
  await relay.session({ status: 'running', active_model: target });
  expect(await statusNow()).toBe('launched');

  answer.resolve();
  await expect.poll(statusNow).toBe('verified');
  const terminal = (await tmux.windows()).at(-1);
  expect(await terminal?.shows('Renamed.')).toContain('accept edits on');
  const successor = await relay.session({ status: 'idle', active_model: target, task: blocked.task });
  await relay.session({ id: blocked.id, status: 'handed_off', continued_in: successor.key });

  const { replay } = await tool('get_replay', { session_id: blocked.id });
  expect(replay.map(({ actor, action }) => `${actor}: ${action}`)).toEqual([
    'relay: proposed',
    'browser agent: superseded',
    'browser agent: proposed',
    'browser agent: execution_refused',
    'terminal: approved',
    'browser agent: executed',
    'console: resume_requested',
    'terminal: launched',
    'relay: verified',
  ]);
  expect(await machine.json('audit', 'verify')).toMatchObject({ ok: true });
  expect(webhook.deliveries).toHaveLength(1);
  expect(desktop.calls()).toHaveLength(1);
  expect(api.violations).toEqual([]);
});
