import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { Transcript } from './console/transcript.ts';
import { installAirlock, openConversation } from './rig/airlock.ts';
import { startNotifyingRelay } from './rig/airlock-relay.ts';
import { answered, exhausted, OPUS, passedThrough, SOL, startRouter } from './rig/airlock-router.ts';
import { isTurn, startAnthropicMock } from './rig/anthropic/mock.ts';
import { overloaded, say } from './rig/anthropic/replies.ts';
import { installClaudeCode } from './rig/claude-code.ts';
import { BRIDGEDECK, Machine } from './rig/machine.ts';
import { type RelayClient, startRelay } from './rig/relay.ts';
import { startTmux, type Tmux } from './rig/tmux.ts';
import { until } from './rig/until.ts';

const handoffOf = async (relay: RelayClient, handoff_id: string) =>
  (await relay.tool('get_handoff', { handoff_id })).handoff;

async function approveAndExecute(relay: RelayClient, tmux: Tmux, handoff_id: string): Promise<void> {
  const window = await tmux.open([...BRIDGEDECK, 'approve', handoff_id]);
  await window.shows('[y/N]');
  await window.press('y', 'Enter');
  const approval_token = await until(async () => (await relay.tool('get_handoff', { handoff_id })).approval_token);
  await relay.tool('execute_handoff', { handoff_id, approval_token });
}

const draftOf = async (relay: RelayClient) => (await until(async () => (await relay.overview()).actions[0])).id;
const propose = async (relay: RelayClient, target: string) =>
  (await relay.tool('prepare_handoff', { target, reason: 'It is ready' })).handoff.id;

describe.concurrent('a handoff under Airlock', () => {
  test('a pin is explained when refused, is verified by an answer, and leaves the token nowhere', async ({
    expect,
  }) => {
    await using machine = new Machine();
    const airlock = installAirlock(machine);
    const open = await openConversation(machine, new Transcript(machine).prompt('Port the parser').id);
    open.announce();
    const router = await startRouter(machine, { ownerPid: open.pid });
    const [{ relay }, tmux] = await Promise.all([startNotifyingRelay(machine), startTmux(machine)]);
    router.record(...passedThrough(OPUS));

    const draft = await draftOf(relay);
    expect(await handoffOf(relay, draft)).toMatchObject({ plan: 'pin', target: SOL });
    expect(router.requests.filter(({ token }) => token)).toEqual([]);
    router.control.refusal = [409, 'route_cooling'];
    await approveAndExecute(relay, tmux, draft);
    expect(await handoffOf(relay, draft)).toMatchObject({
      status: 'failed',
      outcome: expect.stringMatching(/cooling/),
    });

    router.control.refusal = undefined;
    const id = await propose(relay, 'sol');
    await approveAndExecute(relay, tmux, id);
    expect(router.state.pinned).toBe(SOL);
    expect((await handoffOf(relay, id)).status).toBe('launched');
    router.record(answered(SOL));
    await until(async () => (await handoffOf(relay, id)).status === 'verified', { show: () => handoffOf(relay, id) });
    expect(await relay.sessions()).toMatchObject([{ status: 'idle', active_model: SOL, active_provider: 'openai' }]);

    expect(airlock.calls()).toEqual([]);
    expect(router.requests.filter(({ token }) => token).map(({ path }) => path)).toEqual(Array(2).fill('/control/pin'));
    const files = readdirSync(machine.stateDir, { withFileTypes: true }).filter((entry) => entry.isFile());
    const kept = files.map(({ name }) => readFileSync(join(machine.stateDir, name), 'latin1'));
    expect([relay.output(), ...kept].some((text) => text.includes(router.state.token))).toBe(false);
  });

  test('without a pin, the real Claude Code forks through airlock with its chain and limits kept', async ({
    expect,
  }) => {
    await using machine = new Machine();
    const router = await startRouter(machine, { shape: 'old' });
    const api = machine.own(
      await startAnthropicMock((request) => {
        if (!isTurn(request) || !request.model.includes('opus')) return say('Carried on.');
        router.record(...exhausted(OPUS));
        return overloaded();
      }),
    );
    installClaudeCode(machine, api, 'subscription');
    const airlock = installAirlock(machine, { opus: ['grok', 'sonnet', 'sol'] });
    await machine.json('connect', 'claude-code');
    const tmux = await startTmux(machine);
    const old = await tmux.open([
      'airlock',
      'hybrid',
      'opus',
      '--permission-mode',
      'plan',
      '--disallowedTools',
      'Bash',
    ]);
    await old.shows(/^❯/m);
    const relay = await startRelay(machine, ['--source', 'airlock', '--router-url', router.url]);
    const ask = async (prompt: string) => {
      await old.type(prompt);
      await old.shows(prompt);
      await old.press('Enter');
    };
    await ask('Plan the migration of the parser');
    await draftOf(relay);
    const session = await relay.session({ status: 'blocked', task: 'Plan the migration of the parser' });

    const id = await propose(relay, 'sonnet');
    expect(JSON.stringify((await handoffOf(relay, id)).preview)).toContain("Airlock's global failover");
    await approveAndExecute(relay, tmux, id);
    expect(JSON.parse(readFileSync(airlock.failover, 'utf8')).chains).toEqual({ opus: ['sonnet', 'grok', 'sol'] });
    const resumed = await tmux.open([...BRIDGEDECK, 'resume', id]);
    await until(async () => (await handoffOf(relay, id)).status === 'verified', { show: () => handoffOf(relay, id) });

    expect(airlock.calls().at(-1).args.slice(0, 4)).toEqual(['hybrid', 'sonnet', '--resume', session.id]);
    const turn = api.requests.findLast(isTurn);
    expect(turn.text).toContain('Plan the migration of the parser');
    expect(turn.text).toContain('This conversation has moved');
    expect(turn.tools.map(({ name }) => name)).not.toContain('Bash');
    await resumed.shows('plan mode on');
    expect((await relay.sessions()).map(({ source }) => source)).toEqual(['airlock', 'airlock']);
    await ask('Keep going here as well');
    await old.shows('Bridgedeck moved this conversation');
  });

  test('a restriction that Airlock refuses is not dropped to get the session resumed', async ({ expect }) => {
    await using machine = new Machine();
    (await openConversation(machine, 'restricted', ['--agent', 'reviewer'])).announce();
    const router = await startRouter(machine, { shape: 'old' });
    const relay = await startRelay(machine, ['--router-url', router.url]);
    await relay.session({ id: 'restricted', source: 'airlock' });
    const { error } = await relay.tool('prepare_handoff', { target: 'sol', reason: 'It is ready' });
    expect(error).toMatchObject({ code: 'NOT_LAUNCHABLE', message: expect.stringContaining('--agent') });
  });
});
