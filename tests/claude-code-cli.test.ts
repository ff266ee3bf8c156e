import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inOrder, isTurn, type Responder, startAnthropicMock } from './rig/anthropic/mock.ts';
import * as replies from './rig/anthropic/replies.ts';
import { installClaudeCode } from './rig/claude-code.ts';
import { approve, draftOf, statusOf } from './rig/handoffs.ts';
import { BRIDGEDECK, Machine } from './rig/machine.ts';
import { RelayClient, SIGNED_IN_LINK, startRelay } from './rig/relay.ts';
import { startTmux } from './rig/tmux.ts';
import { until } from './rig/until.ts';
import { startWebhookReceiver } from './rig/webhook-receiver.ts';

const opusIsOverloaded: Responder = (request) =>
  isTurn(request) && request.model.includes('opus') ? replies.overloaded() : replies.say('Carried on.');

async function setUp(machine: Machine, respond: Responder, account?: 'subscription') {
  const api = machine.own(await startAnthropicMock(respond));
  const claude = installClaudeCode(machine, api, account);
  return { api, claude, tmux: await startTmux(machine) };
}

test("one y in the relay's terminal resumes a fork, fences the old session, and keeps its restrictions", async () => {
  await using machine = new Machine();
  const { api, claude, tmux } = await setUp(machine, opusIsOverloaded);
  await machine.json('connect', 'claude-code');
  const terminal = await tmux.open([...BRIDGEDECK, '--port', '0', '--no-desktop-notify']);
  const relay = new RelayClient(machine, Number(SIGNED_IN_LINK.exec(await terminal.shows('Ctrl+C'))?.[1]));

  const old = await claude.open(tmux, ['--permission-mode', 'plan', '--disallowedTools', 'Bash', 'Write']);
  await old.ask('Plan the migration of the parser');
  await terminal.shows('Approve and resume?');
  const { id } = await draftOf(relay);
  await terminal.press('y', 'Enter');
  await expect.poll(() => statusOf(relay, id)).toBe('verified');

  const resumed = api.requests.findLast(isTurn);
  const tools = resumed.tools.map((tool) => tool.name);
  expect(resumed.model).toContain('sonnet');
  expect(tools).toContain('Read');
  expect(tools).not.toContain('Bash');
  expect(tools).not.toContain('Write');
  await (await tmux.windows()).at(-1)?.shows('plan mode on');

  await old.ask('Keep going here as well');
  await old.shows('Bridgedeck moved this conversation');
  expect(api.requests.some(({ text }) => text.includes('Keep going here as well'))).toBe(false);

  await machine.json('reject', id);
  await old.ask('Now it is mine again');
  await until(() => api.requests.some(({ text }) => text.includes('Now it is mine again')));
});

test('a session that has exited resumes in place, though its directory is full of shell characters', async () => {
  await using machine = new Machine();
  const cwd = join(machine.project, `a b; $(touch pwned) '"#{x} \`id\` é`);
  mkdirSync(cwd);
  const { api, claude, tmux } = await setUp(machine, opusIsOverloaded);
  const relay = await startRelay(machine, [], { env: tmux.env });
  const { session_id } = await claude.print('Fix the build', [], { cwd });
  const { id, session_key } = await draftOf(relay);
  expect(await relay.session({ id: session_id })).toMatchObject({ status: 'blocked', workdir: cwd });

  await approve(tmux, id);
  const { approval_token } = await relay.tool('get_handoff', { handoff_id: id });
  const { resume_command } = await relay.tool('execute_handoff', { handoff_id: id, approval_token });
  const planned = await machine.json('resume', '--dry-run');
  expect(planned).toMatchObject({ cwd, session_id });
  expect(planned.argv).not.toContain('--fork-session');

  // The command that the console shows works when it is pasted, even into a shell that is set up differently.
  await (await tmux.open(['CLAUDE_CONFIG_DIR=elsewhere', 'bash', '-c', resume_command])).shows('Carried on.');
  await expect.poll(() => statusOf(relay, id)).toBe('verified');
  await relay.session({ key: session_key, status: 'idle', task: 'Fix the build' });
  expect(api.requests.findLast(isTurn)?.text).toContain('Fix the build');
  expect(existsSync(join(machine.project, 'pwned')) || existsSync(join(cwd, 'pwned'))).toBe(false);
});

test('a handoff fails, and the next model is proposed, when the new model is overloaded too', async () => {
  await using machine = new Machine();
  const { claude, tmux } = await setUp(machine, inOrder(replies.overloaded()));
  const relay = await startRelay(machine);
  await claude.print('Fix the build');
  const first = await draftOf(relay);
  await approve(tmux, first.id);
  await tmux.open([...BRIDGEDECK, 'resume']);

  await expect.poll(() => statusOf(relay, first.id)).toBe('failed');
  expect([first.title, (await draftOf(relay)).title]).toEqual([
    expect.stringContaining('sonnet'),
    expect.stringContaining('haiku'),
  ]);
});

test('a plan-wide limit shows its true reset time, and the relay says that no switch can help', async () => {
  await using machine = new Machine();
  const reset = new Date(Math.floor(Date.now() / 1000 + 7200) * 1000);
  const { claude } = await setUp(machine, inOrder(replies.subscriptionLimit(reset)), 'subscription');
  const webhook = machine.own(await startWebhookReceiver());
  await machine.json('connect', 'claude-code');
  const relay = await startRelay(machine, ['--source', 'claude-code', '--notify', webhook.url]);
  await claude.print('Fix the build');

  const expected = { blocked_reason: 'rate_limit', resets_at: reset.toISOString(), billing: 'flat' };
  expect(await relay.session({ status: 'blocked' })).toMatchObject(expected);
  expect((await until(() => webhook.deliveries[0])).body).toMatch(/Resets in 1h 5\dm.*No model switch can help/);
  const { routes } = await relay.tool('get_routes');
  expect(new Set(routes.map((route) => route.cooldown_until))).toEqual(new Set([reset.toISOString()]));
  expect((await relay.overview()).actions).toEqual([]);
  expect(webhook.deliveries).toHaveLength(1);
});

test("a session is retrying during the CLI's own retries, and never blocked if one succeeds", async () => {
  await using machine = new Machine();
  const seenRetrying = Promise.withResolvers<void>();
  let turns = 0;
  const { tmux } = await setUp(machine, async (request) => {
    if (isTurn(request) && turns++ === 0) return replies.serverError();
    if (isTurn(request)) await seenRetrying.promise;
    return replies.say('Done.');
  });
  const relay = await startRelay(machine);
  const window = await tmux.open(['CLAUDE_CODE_MAX_RETRIES=3', 'claude', 'Fix the build']);
  expect((await relay.session({ status: 'retrying' })).detail).toMatch(/^Retry/);
  seenRetrying.resolve();
  await window.shows('Done.');
  await relay.session({ status: 'idle' });
  expect((await relay.tool('get_events', { kinds: ['blocked'] })).total).toBe(0);
});

test('a permission prompt makes a session wait and notifies, and an unfenced session at work is not forked', async () => {
  await using machine = new Machine();
  const touch = replies.callTool('Bash', { command: 'touch made.txt' });
  const { claude, tmux } = await setUp(machine, inOrder(touch, replies.say('Made it.')));
  const webhook = machine.own(await startWebhookReceiver());
  const relay = await startRelay(machine, ['--notify', webhook.url]);
  const tui = await claude.open(tmux, ['--permission-mode', 'default']);
  await tui.ask('Make a file');
  await relay.session({ status: 'waiting' });
  expect((await until(() => webhook.deliveries[0])).body).toContain('is waiting for you');

  const { handoff } = await relay.tool('prepare_handoff', { target: 'sonnet', reason: 'Cheaper.' });
  await approve(tmux, handoff.id);
  const refused = await machine.bridgedeck('resume', handoff.id);
  expect(refused).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`Exit the old Claude Code (pid ${tui.pid})`),
  });

  await tui.press('Enter');
  await relay.session({ status: 'idle' });
  process.kill(tui.pid, 'SIGKILL');
  await relay.session({ status: 'ended' });
});

test("a subagent's failure does not block its parent", async () => {
  await using machine = new Machine();
  const delegate = replies.callTool('Agent', {
    description: 'Look',
    prompt: 'Survey the tests',
    subagent_type: 'general-purpose',
  });
  const parent = inOrder(delegate, replies.say('Finished without it.'));
  const { api, claude } = await setUp(machine, (request) =>
    request.text.includes('Fix the build') ? parent(request) : replies.rateLimited(120),
  );
  await machine.json('connect', 'claude-code');
  const relay = await startRelay(machine);
  await claude.print('Fix the build');

  expect(api.requests.some(({ text }) => !text.includes('Fix the build') && text.includes('Survey the tests'))).toBe(
    true,
  );
  await relay.session({ status: 'ended' });
  expect((await relay.tool('get_events', { kinds: ['blocked', 'failure'] })).total).toBe(0);
});

test("with the relay down, our hooks say nothing and the person's own hook still runs", async () => {
  await using machine = new Machine();
  const { claude, tmux } = await setUp(machine, () => replies.say('All done.'));
  const settings = join(machine.claudeDir, 'settings.json');
  const own = { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'touch own-hook-ran' }] }] } };
  writeFileSync(settings, JSON.stringify(own, null, 2));
  await (await startRelay(machine)).stop('SIGKILL');
  await machine.json('connect', 'claude-code');

  const tui = await claude.open(tmux);
  await tui.ask('Say that you are done');
  await until(() => readdirSync(machine.project).includes('own-hook-ran'));
  expect(await tui.shows('All done.')).not.toMatch(/hook (?:error|failed)/i);
  await machine.json('disconnect', 'claude-code');
  expect(readFileSync(settings, 'utf8')).toBe(JSON.stringify(own, null, 2));
});
