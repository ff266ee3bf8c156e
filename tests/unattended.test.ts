import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { inOrder, isTurn, startAnthropicMock } from './rig/anthropic/mock.ts';
import { say, subscriptionLimit } from './rig/anthropic/replies.ts';
import { installClaudeCode } from './rig/claude-code.ts';
import { installCodex } from './rig/codex.ts';
import { BRIDGEDECK, Machine } from './rig/machine.ts';
import * as openai from './rig/openai/mock.ts';
import { journalOf } from './rig/proposals.ts';
import { type RelayClient, startRelay } from './rig/relay.ts';
import { startTmux, type Tmux } from './rig/tmux.ts';
import { until } from './rig/until.ts';
import { startWebhookReceiver } from './rig/webhook-receiver.ts';

const inSeconds = (seconds: number) => new Date(Date.now() + seconds * 1000);
const handoffOf = async (relay: RelayClient, handoff_id: string) =>
  (await relay.tool('get_handoff', { handoff_id })).handoff;
const decisions = async (relay: RelayClient, kind: string) =>
  (await journalOf(relay, 'decision')).filter((event) => event.kind === kind);

async function sayYes(tmux: Tmux, ...command: string[]): Promise<string> {
  const window = await tmux.open([...BRIDGEDECK, ...command]);
  await window.shows('[y/N]');
  await window.press('y', 'Enter');
  return window.shows('Approved');
}

async function approveAndExecute(relay: RelayClient, tmux: Tmux, handoff_id: string) {
  await sayYes(tmux, 'approve', handoff_id);
  const { approval_token } = await relay.tool('get_handoff', { handoff_id });
  return (await relay.tool('execute_handoff', { handoff_id, approval_token })).handoff;
}

describe('waiting for the reset', () => {
  async function limited(machine: Machine, seconds: number) {
    const api = machine.own(
      await startAnthropicMock(inOrder(subscriptionLimit(inSeconds(seconds)), say('Carried on.'))),
    );
    const claude = installClaudeCode(machine, api, 'subscription');
    const tmux = await startTmux(machine);
    const relay = await startRelay(machine, [], { env: tmux.env });
    const { session_id } = await claude.print('Fix the build');
    const { active_model: target, resets_at } = await relay.session({ status: 'blocked' });
    const { handoff } = await relay.tool('prepare_handoff', { target, reason: 'No hurry.', when: 'at_reset' });
    expect(await approveAndExecute(relay, tmux, handoff.id)).toMatchObject({
      status: 'scheduled',
      starts_at: resets_at,
    });
    return { api, claude, tmux, relay, session_id, id: handoff.id, resets_at };
  }

  test('resumes once, and not early, though the relay is killed in between', async () => {
    await using machine = new Machine();
    const { api, tmux, relay: crashed, id, resets_at } = await limited(machine, 8);
    await crashed.stop('SIGKILL');
    const relay = await startRelay(machine, [], { env: tmux.env });

    await expect.poll(async () => (await handoffOf(relay, id)).status).toBe('verified');
    const launches = await decisions(relay, 'launched');
    expect(launches).toHaveLength(1);
    expect(launches[0].at >= resets_at).toBe(true);
    expect(api.requests.filter(isTurn)).toHaveLength(2);
    expect(api.requests.findLast(isTurn)?.text).toMatch(/Fix the build.*The limit has reset/s);
  });

  test('does not start while the relay is paused', async () => {
    await using machine = new Machine();
    const { relay, id, resets_at } = await limited(machine, 12);
    await relay.post('/v1/bridge/admin/pause');
    await sleep(Date.parse(resets_at) + 5000 - Date.now());
    expect((await handoffOf(relay, id)).status).toBe('scheduled');
    await machine.json('unpause');
    await expect.poll(async () => (await handoffOf(relay, id)).status).toBe('verified');
  });

  test('can be cancelled', async () => {
    await using machine = new Machine();
    const { relay, id } = await limited(machine, 3600);
    expect((await machine.bridgedeck('resume', id)).stderr).toContain('The relay resumes it by itself');
    await machine.json('reject', id);
    expect((await handoffOf(relay, id)).status).toBe('rejected');
    expect((await relay.overview()).handoffs).toEqual([]);
  });

  test('stands down when the session continues by itself', async () => {
    await using machine = new Machine();
    const { claude, relay, id, session_id } = await limited(machine, 3600);
    await claude.print('Go on', ['--resume', session_id]);
    await expect.poll(() => handoffOf(relay, id)).toMatchObject({ status: 'superseded' });
    expect(await decisions(relay, 'launched')).toEqual([]);
  });
});

async function bothAgents(machine: Machine, codexAccount: 'subscription' | 'api-key' = 'subscription') {
  const reset = inSeconds(3600);
  const anthropicApi = machine.own(await startAnthropicMock(() => subscriptionLimit(reset)));
  const openaiApi = machine.own(await openai.startOpenAiMock());
  const webhook = machine.own(await startWebhookReceiver());
  const claude = installClaudeCode(machine, anthropicApi, 'subscription');
  installCodex(machine, openaiApi, codexAccount);
  const tmux = await startTmux(machine);
  const relay = await startRelay(machine, ['--notify', webhook.url, '--no-desktop-notify'], { env: tmux.env });
  return { claude, openaiApi, webhook, tmux, relay };
}

test('a limit that stops eight sessions gives one notification and one approval, with switch or wait per row', async () => {
  await using machine = new Machine();
  const { claude, openaiApi, webhook, tmux, relay } = await bothAgents(machine);
  for (let task = 1; task <= 8; task++) await claude.print(`Do task number ${task}`);
  const group = await until(async () => (await relay.overview()).actions.find(({ covers }) => covers.length === 8));
  expect((await relay.overview()).actions.filter(({ announce }) => announce)).toEqual([group]);

  const [switching, waiting] = [group.covers.slice(0, 2), group.covers.slice(2)];
  for (const id of waiting) {
    const { from, revision } = await handoffOf(relay, id);
    expect(
      (await relay.post(`/relay/api/handoffs/${id}/edit`, { revision, target: from, when: 'at_reset' })).status,
    ).toBe(200);
  }
  const terminal = await tmux.open(BRIDGEDECK);
  expect(await terminal.shows('Approve and resume?')).toContain('Continue 8 sessions that one limit stopped');
  await terminal.press('y', 'Enter');

  const statuses = (ids: string[]) => Promise.all(ids.map(async (id) => (await handoffOf(relay, id)).status));
  await expect.poll(() => statuses(switching)).toEqual(['verified', 'verified']);
  expect(await statuses(waiting)).toEqual(Array(6).fill('scheduled'));
  expect(openaiApi.requests.filter(openai.isTurn).map(({ text }) => /task number (\d)/.exec(text)?.[1])).toEqual([
    '1',
    '2',
  ]);
  const [firstStart, secondStart] = (await decisions(relay, 'due')).map(({ at }) => Date.parse(at));
  expect(secondStart - firstStart).toBeGreaterThan(1000);
  expect(webhook.deliveries).toHaveLength(1);
});

describe('a grant', () => {
  const GRANT = ['grant', 'create', 'codex', '--after', '0m', '--until', 'in 8h'];

  test('continues an unanswered session, says so, and ends when revoked', async () => {
    await using machine = new Machine();
    const { claude, openaiApi, webhook, tmux, relay } = await bothAgents(machine);
    expect(await machine.json('grant', 'list')).toEqual({ grants: [], tab_grants: [] });
    expect(await sayYes(tmux, ...GRANT)).toContain('flat-rate routes only');
    const [grant] = (await machine.json('grant', 'list')).grants;

    await claude.print('Do the first task');
    await until(async () => (await decisions(relay, 'verified')).length);
    expect(openaiApi.requests.findLast(openai.isTurn)?.text).toContain('Do the first task');
    expect(await decisions(relay, 'grant_used')).toMatchObject([{ actor: `grant:${grant.id}` }]);
    await until(() => webhook.deliveries.some(({ body }) => body.includes('continues under your grant')));

    await machine.json('grant', 'revoke', grant.id);
    expect((await relay.overview()).grants).toEqual([]);
  });

  test('is not in force until it is approved, whoever proposes it', async () => {
    await using machine = new Machine();
    const relay = await startRelay(machine);
    const grant = { agent: 'codex', after_minutes: 0, until: inSeconds(3600).toISOString() };
    expect((await relay.post('/relay/api/grants', grant)).status).toBe(200);
    expect(await relay.overview()).toMatchObject({ grants: [], actions: [{ kind: 'grant' }] });
    expect((await machine.bridgedeck(...GRANT)).stderr).toContain('needs a person at a terminal');
    const forever = await relay.post('/relay/api/grants', { ...grant, until: '2099-01-01T00:00:00Z' });
    expect(forever.body.error.message).toContain('7 days');
  });
});

test('a move from a plan to an API key is never drafted, and is tier 2 when proposed', async () => {
  await using machine = new Machine();
  const { claude, webhook, relay } = await bothAgents(machine, 'api-key');
  await claude.print('Do the task');
  expect((await until(() => webhook.deliveries[0])).body).toContain('not on a flat rate');
  expect((await relay.overview()).actions).toEqual([]);

  const target = (await relay.tool('get_routes')).routes.find(({ source }) => source === 'codex').id;
  expect((await relay.tool('prepare_handoff', { target, reason: 'Urgent.' })).error.code).toBe(
    'METERED_ROUTE_REQUIRES_OPT_IN',
  );
  expect((await relay.tool('prepare_handoff', { target, reason: 'Urgent.', allow_metered: true })).handoff.tier).toBe(
    2,
  );
});

test("the status line feeds the meters and the warnings, and the person's own still shows", async () => {
  await using machine = new Machine();
  const reset = String(Math.floor(inSeconds(3600).getTime() / 1000));
  let used = '';
  const api = machine.own(
    await startAnthropicMock(() => {
      const unified = { status: 'allowed', reset, '5h-status': 'allowed', '5h-utilization': used, '5h-reset': reset };
      const headers = Object.entries(unified).map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, value]);
      return { ...say(`Used ${used}.`), headers: Object.fromEntries(headers) };
    }),
  );
  const webhook = machine.own(await startWebhookReceiver());
  const claude = installClaudeCode(machine, api, 'subscription');
  const settings = join(machine.claudeDir, 'settings.json');
  const own = JSON.stringify(
    { statusLine: { type: 'command', command: `grep -c '"session_id"' | sed "s/^/it's mine: /"` } },
    null,
    2,
  );
  writeFileSync(settings, own);
  await machine.json('connect', 'claude-code');
  const relay = await startRelay(machine, ['--notify', webhook.url]);
  const tui = await claude.open(await startTmux(machine));

  for (used of ['0.5', '0.82', '0.85', '0.96']) {
    await tui.ask(`Work until ${used} is used`);
    await tui.shows(`Used ${used}.`);
    await expect
      .poll(async () => (await relay.overview()).meters)
      .toMatchObject([{ name: '5-hour', used: Number(used) }]);
  }
  await tui.shows("it's mine: 1");
  await expect.poll(() => webhook.deliveries.map(({ body }) => /\d+%/.exec(body)?.[0])).toEqual(['82%', '96%']);
  expect((await relay.tool('get_routes')).routes[0].provider_headroom).toBe(0.04);
  await machine.json('disconnect', 'claude-code');
  expect(readFileSync(settings, 'utf8')).toBe(own);
});
