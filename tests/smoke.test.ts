import { join } from 'node:path';
import { expect, test } from 'vitest';
import { serve } from './rig/loopback.ts';
import { CHECKOUT, Machine } from './rig/machine.ts';
import { run } from './rig/process.ts';
import { startRelay } from './rig/relay.ts';
import { startWebhookReceiver } from './rig/webhook-receiver.ts';

function smoke(url: string, token?: string) {
  const env = { ...process.env, BRIDGEDECK_TOKEN: token, FORCE_COLOR: undefined };
  return run([process.execPath, join(CHECKOUT, 'scripts/webmcp-smoke.ts'), url], { env });
}

test('it passes on a live relay, and neither disturbs a real session nor notifies', async () => {
  await using receiver = await startWebhookReceiver();
  await using machine = new Machine();
  const relay = await startRelay(machine, ['--notify', receiver.url]);
  await relay.ingest({ state: { session_id: 'real', model: 'big', provider: 'acme', models: ['big', 'small'] } });
  await relay.ingest({ event: { kind: 'failure', failure: 'overloaded' } });
  await expect.poll(() => receiver.deliveries).toHaveLength(1);
  const snapshot = async () => [
    await machine.json('status'),
    await relay.tool('get_replay'),
    await relay.tool('get_routes'),
  ];
  const before = await snapshot();

  const { code, stdout } = await smoke(relay.link);

  expect(stdout).not.toContain('FAIL');
  expect(stdout).toMatch(/^ok +a forged token is refused/m);
  expect(code).toBe(0);
  expect(await snapshot()).toEqual(before);
  expect(receiver.deliveries).toHaveLength(1);

  // An event that names no session belongs to the latest claim, which must not be the rehearsal.
  await relay.ingest({ event: { kind: 'turn_completed' } });
  expect(await relay.sessions()).toMatchObject([{ id: 'real', status: 'idle' }]);
});

test('it signs in with a token from the environment', async () => {
  await using machine = new Machine();
  const relay = await startRelay(machine);
  const outcome = await smoke(`${relay.url}/app/`, await relay.createToken(['read', 'control']));
  expect(outcome).toMatchObject({ code: 0, stdout: expect.stringContaining('the rehearsal session ends') });
});

test.concurrent('a wrong token fails it', async () => {
  await using machine = new Machine();
  const relay = await startRelay(machine);
  const outcome = await smoke(`${relay.url}/app/`, 'wrong');
  expect(outcome).toMatchObject({ code: 1, stdout: expect.stringMatching(/^FAIL .*BRIDGEDECK_TOKEN/) });
});

test.concurrent('a page without tools fails it', async () => {
  await using site = await serve((_request, _body, response) => void response.end('<!doctype html><p>Hello'));
  expect(await smoke(site.url)).toMatchObject({ code: 1, stdout: expect.stringMatching(/^FAIL .*no WebMCP tools/) });
});

test("a rehearsal left by an interrupted run is never the tools' default session", async () => {
  await using machine = new Machine();
  const relay = await startRelay(machine);
  await relay.ingest({ state: { session_id: 'real', model: 'big' } });
  await relay.ingest({
    state: { session_id: 'smoke-1', rehearsal: true },
    event: { kind: 'failure', failure: 'overloaded' },
  });
  expect(await relay.tool('get_session')).toMatchObject({ session: { id: 'real' } });
});
