import { expect } from 'vitest';
import { blockClaim, test } from './console/fixture.ts';
import { Transcript } from './console/transcript.ts';
import { approveProposal, detailOf, journalOf, proposalFor } from './rig/proposals.ts';
import { startRelay } from './rig/relay.ts';

const CURL_EXAMPLES = String.raw`
curl -X POST http://127.0.0.1:4783/relay/api/ingest -H "Content-Type: application/json" \
  -d '{"state":{"session_id":"abc-123","cwd":"/home/me/app","model":"gpt-5.6-sol","provider":"openai"}}'
curl -X POST http://127.0.0.1:4783/relay/api/ingest -H "Content-Type: application/json" \
  -d '{"event":{"kind":"failure","failure":"rate_limit","summary":"429 after 3 retries"}}'
`;

const cooling = async (relay, key) => (await detailOf(relay, key)).routes.filter(({ status }) => status === 'cooldown');
const idsOf = (routes) => routes.map(({ id }) => id);

test("the contract's two curl examples block a session", async ({ machine }) => {
  const flags = '--source generic --model gpt-5.6-sol --provider openai --models gpt-5.6-sol,gpt-5.6-terra';
  const relay = await startRelay(machine, [...flags.split(' '), '--no-desktop-notify']);
  await machine.run(['sh', '-ec', CURL_EXAMPLES.replaceAll('4783', String(relay.port))]);
  expect((await machine.json('status')).sessions).toMatchObject([
    {
      id: 'abc-123',
      verified: false,
      status: 'blocked',
      blocked_reason: 'rate_limit',
      detail: '429 after 3 retries',
      resets_at: null,
      workdir: '/home/me/app',
    },
  ]);
  expect(idsOf(await cooling(relay, 'claim:abc-123'))).toEqual(['gpt-5.6-sol', 'gpt-5.6-terra']);
});

test('each failure cools the provider, the model or nothing, for 15 minutes', async ({ relay }) => {
  const table = [
    [
      ['rate_limit', 'billing_error', 'account_on_hold', 'authentication_failed'],
      ['big', 'small'],
    ],
    [['overloaded', 'server_error', 'model_not_found', 'max_output_tokens'], ['big']],
    [['context_overflow', 'never_heard_of'], []],
  ];
  for (const [failures, cooled] of table) {
    for (const failure of failures) {
      const models = ['big', 'small', { id: 'foreign', provider: 'elsewhere' }];
      const key = await blockClaim(relay, failure, { failure }, { provider: failure, models });
      const { status_since, blocked_reason } = await relay.session({ key });
      const routes = await cooling(relay, key);
      expect(blocked_reason).toBe(failure === 'never_heard_of' ? 'unknown' : failure);
      expect(idsOf(routes), failure).toEqual(cooled);
      for (const route of routes) expect(Date.parse(route.cooldown_until) - Date.parse(status_since)).toBe(900_000);
    }
  }
});

test('a known reset time replaces the 15 minutes, and an answer ends the cooldown', async ({ relay }) => {
  for (const resets_at of ['2099-01-01T09:00:00+09:00', Date.UTC(2099, 0, 1) / 1000]) {
    const key = await blockClaim(relay, 'api', { failure: 'rate_limit', resets_at });
    expect((await cooling(relay, key))[0].cooldown_until).toBe('2099-01-01T00:00:00.000Z');
    await relay.ingest({ event: { kind: 'turn_completed', summary: 'Edited 4 files, tests pass' } });
    expect(await relay.session({ key })).toMatchObject({ status: 'idle', resets_at: null });
    expect(await cooling(relay, key)).toEqual([]);
  }
});

test("Claude Code's hook names are kinds, and its idle notice does not hide a block", async ({ relay }) => {
  const steps = [
    [{ kind: 'SessionStart' }, 'idle'],
    [{ kind: 'UserPromptSubmit' }, 'running'],
    [{ kind: 'Notification', notification_type: 'permission_prompt' }, 'waiting'],
    [{ kind: 'PostToolUse', tool_name: 'Bash' }, 'running'],
    [{ kind: 'StopFailure', error: 'rate_limit', agent_id: 'subagent' }, 'running'],
    [{ kind: 'StopFailure', error: 'rate_limit' }, 'blocked'],
    [{ kind: 'Notification', notification_type: 'idle_prompt' }, 'blocked'],
    [{ kind: 'Stop' }, 'idle'],
    [{ kind: 'SessionEnd' }, 'ended'],
  ];
  for (const [event, status] of steps) {
    await relay.ingest({ state: { model: 'big' }, event });
    expect((await relay.sessions())[0].status, JSON.stringify(event)).toBe(status);
  }
});

test('a claim cannot block, cool, clear or stand in for a verified session', async ({ machine, relay }) => {
  const token = await relay.createToken(['report'], 'bot');
  const real = new Transcript(machine).prompt('Fix the build').answer('claude-opus-5-6', 'Done.');
  await relay.ingest({ state: { session_id: 'bot', model: 'big', provider: 'anthropic' } }, token);
  const before = [await relay.session({ key: real.key }), await relay.session({ key: 'token/bot:bot' })];

  for (const id of [real.id, real.key, 'bot']) {
    await blockClaim(relay, id, { failure: 'rate_limit' }, { model: 'claude-opus-5-6', provider: 'anthropic' });
  }
  await relay.ingest({ event: { kind: 'blocked', summary: 'A kind that only the relay concludes' } });
  for (const session of before) {
    expect((await relay.tool('get_session', { session_id: session.id })).session).toEqual(session);
    expect(await cooling(relay, session.key)).toEqual([]);
  }

  real.overload();
  await proposalFor(relay, real.key);
  await relay.ingest({ event: { session_id: real.id, kind: 'turn_completed' } });
  expect(idsOf(await cooling(relay, real.key))).toEqual(['claude-opus-5-6']);
  expect((await relay.tool('get_session')).session.key).toBe(real.key);
});

test('an agent learns of its handoff only once executed, and its answer verifies it', async ({ machine, relay }) => {
  const key = await blockClaim(relay, 'api');
  const approval = await approveProposal(machine, relay, key);
  const { handoff_id } = approval;
  expect((await relay.ingest({ event: { kind: 'note' } })).handoff).toBeNull();
  await expect(relay.ingest({ event: { kind: 'handoff_started', handoff_id } })).rejects.toThrow('HANDOFF_NOT_FOUND');

  const waiting = relay.get('/relay/api/ingest/handoff?session_id=api&wait_seconds=60', { token: null });
  await relay.tool('execute_handoff', approval);
  expect((await waiting).body.handoff).toMatchObject({
    id: handoff_id,
    status: 'executed',
    from: 'big',
    target: 'mid',
  });
  expect((await relay.ingest({ event: { kind: 'handoff_started', handoff_id } })).handoff.status).toBe('launched');
  await relay.ingest({ event: { kind: 'turn_completed' } });
  expect(await detailOf(relay, key)).toMatchObject({
    session: { status: 'idle', active_model: 'mid' },
    handoff: { status: 'verified' },
  });
});

test('an agent that could not switch fails its handoff, with its reason', async ({ machine, relay }) => {
  await relay.tool('execute_handoff', await approveProposal(machine, relay, await blockClaim(relay, 'api')));
  await relay.ingest({ event: { kind: 'handoff_failed', summary: 'No key for mid' } });
  const failed = (await journalOf(relay, 'decision')).find(({ kind }) => kind === 'failed');
  expect(failed?.summary).toContain('No key for mid');
  await relay.session({ id: 'api', status: 'blocked', active_model: 'big' });
});
