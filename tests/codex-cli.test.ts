import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startAnthropicMock } from './rig/anthropic/mock.ts';
import { installClaudeCode } from './rig/claude-code.ts';
import { answerDialog, CODEX_MODEL, installCodex, setUpCodex } from './rig/codex.ts';
import { approve, draftOf, statusOf } from './rig/handoffs.ts';
import { BRIDGEDECK, Machine } from './rig/machine.ts';
import { inOrder, isTurn, overloading } from './rig/openai/mock.ts';
import * as replies from './rig/openai/replies.ts';
import { startRelay } from './rig/relay.ts';
import { until } from './rig/until.ts';

test('an open session continues in a fork with its permissions, and the old one is fenced until taken back', async () => {
  await using machine = new Machine();
  const { api, codex, tmux } = await setUpCodex(machine, overloading(CODEX_MODEL));
  await machine.json('connect', 'codex');
  const relay = await startRelay(machine);
  const old = await codex.open(tmux, ['--sandbox', 'read-only', '--ask-for-approval', 'never']);
  await old.ask('Plan the migration of the parser');
  const { key } = await relay.session({ status: 'blocked', blocked_reason: 'overloaded' });
  const { id } = await draftOf(relay);
  await approve(tmux, id);
  await (await tmux.open([...BRIDGEDECK, 'resume'])).shows('Carried on.');
  await expect.poll(() => statusOf(relay, id)).toBe('verified');

  const fork = await relay.session({ active_model: 'gpt-6.3-astra', task: 'Plan the migration of the parser' });
  await relay.session({ key, status: 'handed_off', continued_in: fork.key });
  const resumed = api.requests.findLast(isTurn)?.text;
  expect(resumed).toContain('Plan the migration of the parser');
  expect(resumed).toContain('`read-only`');
  expect(resumed).not.toContain('`workspace-write`');

  await old.ask('Keep going here as well');
  await old.shows('Bridgedeck moved this conversation');
  expect(api.requests.some(({ text }) => text.includes('Keep going here as well'))).toBe(false);
  await machine.json('reject', id);
  await old.ask('Now it is mine again');
  await until(() => api.requests.some(({ text }) => text.includes('Now it is mine again')));
  expect(api.violations).toEqual([]);
});

test('a closed session resumes in place under its own profile, on a model that Codex would ask to upgrade', async () => {
  await using machine = new Machine();
  const { api, codex, tmux } = await setUpCodex(machine, overloading(CODEX_MODEL));
  const secrets = join(machine.home, 'secrets');
  mkdirSync(secrets);
  const profile = `[permissions.tight]\nextends = ":workspace"\nfilesystem.${JSON.stringify(secrets)} = "deny"\n`;
  const config = join(machine.codexDir, 'config.toml');
  writeFileSync(config, `default_permissions = ":workspace"\n${readFileSync(config)}${profile}`);
  const relay = await startRelay(machine);
  const { session_id } = await codex.exec('Fix the build', ['-c', 'default_permissions="tight"']);
  await draftOf(relay);
  const { handoff } = await relay.tool('prepare_handoff', { target: 'gpt-5.6-sol', reason: 'Overloaded' });
  await approve(tmux, handoff.id);
  await (await tmux.open([...BRIDGEDECK, 'resume'])).shows('Carried on.');

  await expect.poll(() => statusOf(relay, handoff.id)).toBe('verified');
  await relay.session({ id: session_id, status: 'idle', active_model: 'gpt-5.6-sol', task: 'Fix the build' });
  const lastTurn = readFileSync(codex.rollout(session_id), 'utf8')
    .split('\n')
    .findLast((line) => line.includes('"turn_context"'));
  expect(JSON.parse(lastTurn).payload).toMatchObject({
    model: 'gpt-5.6-sol',
    active_permission_profile: { id: 'tight' },
  });
  expect(api.violations).toEqual([]);
});

test("a plan's limit has its true reset time, and cools every model of a flat-rate account", async () => {
  await using machine = new Machine();
  const reset = new Date(Math.floor(Date.now() / 1000 + 7200) * 1000);
  const { codex } = await setUpCodex(
    machine,
    inOrder(replies.say('Begun.'), replies.usageLimit(reset)),
    'subscription',
  );
  const relay = await startRelay(machine, ['--source', 'codex']);
  const { session_id } = await codex.exec('Fix the build');
  await relay.session({ id: session_id, status: 'ended' });
  await codex.exec('Go on', ['resume', session_id]);

  expect(await relay.session({ status: 'blocked' })).toMatchObject({
    blocked_reason: 'rate_limit',
    resets_at: reset.toISOString(),
    billing: 'flat',
    active_provider: 'openai',
    active_model: CODEX_MODEL,
    task: 'Fix the build',
    workdir: machine.project,
    context_tokens: expect.any(Number),
    context_window: 475_000,
  });
  const { routes } = await relay.tool('get_routes');
  expect(routes.slice(0, 2)).toMatchObject([{ id: 'gpt-6.2-sol' }, { id: 'gpt-6.3-astra', context_window: 258_400 }]);
  expect(new Set(routes.map(({ cooldown_until }) => cooldown_until))).toEqual(new Set([reset.toISOString()]));
});

test('each kind of failure is told apart', async () => {
  await using machine = new Machine();
  const failures = {
    overloaded: replies.overloaded(),
    server_error: replies.serverError(),
    authentication_failed: replies.unauthorized(),
    rate_limit: replies.rateLimited(),
    model_not_found: replies.modelNotFound(CODEX_MODEL),
    billing_error: replies.outOfCredit(),
    context_overflow: replies.contextOverflow(),
  };
  const { codex } = await setUpCodex(machine, ({ text }) => failures[text.split('\n').at(-1)]);
  const relay = await startRelay(machine);
  for (const kind of Object.keys(failures)) {
    const { session_id } = await codex.exec(kind);
    const session = await relay.session({ id: session_id, status: 'blocked' });
    expect(session).toMatchObject({ blocked_reason: kind, resets_at: null, billing: 'unknown' });
  }
});

test('a history that Codex would first compact on the stuck model is rewritten for the new one', async () => {
  await using machine = new Machine();
  const { api, codex, tmux } = await setUpCodex(machine, inOrder(replies.say('The parser is half done.')));
  const relay = await startRelay(machine);
  const { session_id } = await codex.exec('Migrate the parser', ['--model', 'gpt-5.5']);
  api.respond = overloading('gpt-5.5');
  await codex.exec('Go on', ['--model', 'gpt-5.5', 'resume', session_id]);
  const { id } = await draftOf(relay);
  const asked = api.requests.length;
  await approve(tmux, id);
  await (await tmux.open([...BRIDGEDECK, 'resume'])).shows('Carried on.');

  await expect.poll(() => statusOf(relay, id)).toBe('verified');
  const turns = api.requests.slice(asked).filter(isTurn);
  expect(turns.map(({ model }) => model)).toEqual(['gpt-6.2-sol']);
  expect(turns[0].text).toMatch(/Migrate the parser.*The parser is half done/s);
  expect(api.violations).toEqual([]);
});

test("another agent's session is offered Codex only while it is signed in, at the price of that sign-in", async () => {
  await using machine = new Machine();
  const { api } = await setUpCodex(machine, inOrder(replies.say('Done.')), 'subscription');
  await installClaudeCode(machine, machine.own(await startAnthropicMock())).print('Fix the build');
  const relay = await startRelay(machine);
  async function billings() {
    const { routes } = await relay.tool('get_routes');
    return [...new Set(routes.filter(({ provider }) => provider === 'openai').map(({ billing }) => billing))];
  }

  expect(await billings()).toEqual(['flat']);
  installCodex(machine, api, 'api-key');
  expect(await billings()).toEqual(['metered']);
  rmSync(join(machine.codexDir, 'auth.json'));
  expect(await billings()).toEqual([]);
  expect(api.requests).toEqual([]);
});

test('in a folder that is new to it, Codex asks the person for trust and then carries on', async () => {
  await using machine = new Machine();
  const { codex, tmux } = await setUpCodex(machine, overloading(CODEX_MODEL));
  const cwd = join(machine.home, 'new "folder"');
  await machine.run(['git', 'init', cwd]);
  const relay = await startRelay(machine);
  await codex.exec('Fix the build', [], { cwd });
  const { id } = await draftOf(relay);
  await approve(tmux, id);
  const window = await tmux.open([...BRIDGEDECK, 'resume']);
  await window.shows('Trust this folder?');
  await answerDialog(window, 'Enter', /\[Bridgedeck\] This conversation/);
  await expect.poll(() => statusOf(relay, id)).toBe('verified');
});
