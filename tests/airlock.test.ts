import { describe, test } from 'vitest';
import { Transcript } from './console/transcript.ts';
import { openConversation } from './rig/airlock.ts';
import { caughtUp, countEvents, routesOf, startNotifyingRelay } from './rig/airlock-relay.ts';
import {
  answered,
  exhausted,
  FABLE,
  GROK,
  LUNA,
  limited,
  OPUS,
  passedThrough,
  SOL,
  SONNET,
  startRouter,
} from './rig/airlock-router.ts';
import { BRIDGEDECK, Machine } from './rig/machine.ts';
import { startRelay } from './rig/relay.ts';
import { until } from './rig/until.ts';

describe.concurrent('watching Airlock', () => {
  test('a router address that is not loopback is refused', async ({ expect }) => {
    await using machine = new Machine();
    const byFlag = await machine.bridgedeck('--port', '0', '--router-url', 'file:///router');
    const env = { AIRLOCK_SESSION_ROUTER_URL: 'nonsense' };
    const byVariable = await machine.run([...BRIDGEDECK, '--port', '0'], { env });
    expect(byFlag).toMatchObject({ code: 1, stderr: expect.stringContaining('--router-url is not a loopback') });
    expect(byVariable).toMatchObject({ code: 1, stderr: expect.stringContaining('AIRLOCK_SESSION_ROUTER_URL is not') });
  });

  test('an older router gives routes, cooldowns and context, and its past block does not notify', async ({
    expect,
  }) => {
    await using machine = new Machine();
    const { id } = new Transcript(machine).prompt('Port the parser');
    new Transcript(machine, machine.home).prompt('Not under Airlock');
    const router = await startRouter(machine, { shape: 'old' });
    router.cooling.providers.push('grok');
    router.record(...Array(30).fill(answered(OPUS)), answered(LUNA, { usage: { input_tokens: 7 } }));
    router.record(...exhausted(OPUS));
    machine.env.AIRLOCK_SESSION_ROUTER_URL = router.url;
    const { relay, notices } = await startNotifyingRelay(machine, ['--source', 'airlock']);

    await caughtUp(relay, router);
    expect(await relay.sessions()).toMatchObject([
      { id, source: 'airlock', status: 'blocked', task: 'Port the parser', active_model: OPUS, context_tokens: 32_100 },
    ]);
    expect(await countEvents(relay, 'request')).toBe(32);
    const routes = await routesOf(relay);
    expect(Object.keys(routes)).toEqual([OPUS, SOL, SONNET, GROK, FABLE, LUNA]);
    expect(routes).toMatchObject({
      [SOL]: { provider: 'openai', status: 'ready', context_window: 272_000, metered: false },
      [FABLE]: { metered: true },
      [GROK]: { status: 'cooldown', cooldown_estimated: true },
    });

    router.cooling.providers.pop();
    await caughtUp(relay, router);
    expect((await routesOf(relay))[GROK].status).toBe('ready');
    expect(notices).toEqual([]);

    await router.stop();
    await until(() => countEvents(relay, 'router_gone'));
    const { sources } = await relay.overview();
    expect(sources.find(({ source }) => source === 'airlock').problem).toContain('cannot be read');
  });

  test('no event is repeated or lost by twins, a full ring, or a restart of either side', async ({ expect }) => {
    await using machine = new Machine();
    const router = await startRouter(machine);
    const twins = (count: number) => Array(count).fill(answered(OPUS, { timestamp: '2026-09-03T06:00:00Z' }));
    router.record(...twins(2));
    let relay = await startRelay(machine);
    await expect.poll(() => countEvents(relay, 'request')).toBe(2);
    router.record(...twins(200));
    await expect.poll(() => countEvents(relay, 'request')).toBe(202);

    await relay.stop('SIGKILL');
    router.record(...twins(100));
    relay = await startRelay(machine);
    await caughtUp(relay, router);
    expect(await countEvents(relay, 'request')).toBe(302);
    expect(await countEvents(relay, 'events_missed')).toBe(0);

    router.restart();
    router.record(...twins(3));
    await caughtUp(relay, router);
    expect(await countEvents(relay, 'request')).toBe(305);

    router.record(...twins(300));
    await expect.poll(() => countEvents(relay, 'events_missed')).toBe(1);
    expect(await relay.sessions()).toHaveLength(1);
  });

  test('a limit blocks only when the router gives up on the conversation itself', async ({ expect }) => {
    await using machine = new Machine();
    const router = await startRouter(machine, { root: SOL });
    router.record(answered(SOL));
    const { relay, notices } = await startNotifyingRelay(machine);
    router.cooling.models.push(SOL);
    router.record(limited(SOL), { kind: 'rate_limit_failover_attempted', from_model: SOL, to_model: GROK });
    router.record(answered(GROK, { failover_from: SOL }), ...exhausted(LUNA));
    await caughtUp(relay, router);
    expect(await relay.sessions()).toMatchObject([
      { status: 'running', active_model: SOL, profile: expect.stringMatching(/^hybrid-/) },
    ]);
    expect((await routesOf(relay))[SOL]).toMatchObject({ status: 'cooldown', cooldown_estimated: false });

    router.record(...exhausted(SOL), answered(SONNET));
    await relay.session({ status: 'blocked', blocked_reason: 'rate_limit' });
    await expect.poll(() => notices.length).toBe(1);

    router.record(answered(SOL), { kind: 'overflow_chain_exhausted', model: SOL, last_model: LUNA });
    await relay.session({ status: 'blocked', blocked_reason: 'context_overflow' });
  });

  test('conversations in one directory go to their own routers, and each is listed and told once', async ({
    expect,
  }) => {
    await using machine = new Machine();
    const [first, second, plain] = [1, 2, 3].map((n) => new Transcript(machine).prompt(`Task number ${n}`));
    const { relay, notices } = await startNotifyingRelay(machine);
    await relay.session({ id: first.id, source: 'claude-code' });

    const open = await Promise.all([first, second, plain].map(({ id }) => openConversation(machine, id)));
    const router = await startRouter(machine, { ownerPid: open[0].pid });
    const other = await startRouter(machine, { ownerPid: open[1].pid, root: SOL });
    for (const { announce } of open) announce();
    await relay.session({ id: first.id, source: 'airlock', task: 'Task number 1', active_model: OPUS });
    await relay.session({ id: second.id, source: 'airlock', active_provider: 'openai' });

    router.record(...passedThrough(OPUS));
    first.overload();
    await until(() => countEvents(relay, 'failure', first.id));
    await until(() => notices.length);
    await caughtUp(relay, router, first.id);
    expect(await countEvents(relay, 'blocked', first.id)).toBe(1);
    expect(notices).toHaveLength(1);
    expect((await relay.sessions()).map(({ key }) => key).sort()).toEqual(
      [`airlock:${first.id}`, `airlock:${second.id}`, plain.key].sort(),
    );

    // `/clear` gives the same process a new session id.
    other.record(answered(SOL));
    await caughtUp(relay, other, second.id);
    open[1].announce('cleared');
    await caughtUp(relay, other, 'cleared');
    expect(await countEvents(relay, 'request', 'cleared')).toBe(0);

    await Promise.all([router.stop(), open[0].stop()]);
    (await openConversation(machine, first.id)).announce();
    await relay.session({ id: first.id, source: 'claude-code' });
    expect((await relay.sessions()).filter(({ id }) => id === first.id)).toHaveLength(1);
  });

  test('a router whose conversation turns up late is not listed twice', async ({ expect }) => {
    await using machine = new Machine();
    const open = await openConversation(machine, 'late');
    const router = await startRouter(machine, { ownerPid: open.pid });
    router.record(...exhausted(OPUS));
    const relay = await startRelay(machine);
    await relay.session({ id: `router-${new URL(router.url).port}`, status: 'blocked' });
    open.announce();
    await caughtUp(relay, router, 'late');
    expect(await relay.sessions()).toMatchObject([{ id: 'late', status: 'blocked' }]);
  });
});
