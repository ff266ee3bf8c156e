import { expect } from 'vitest';
import { DAY } from '../shared/time.ts';
import { test } from './console/fixture.ts';
import { writeConfig } from './rig/jobs.ts';
import { queryStore } from './rig/owner.ts';
import { startRelay } from './rig/relay.ts';
import { approveNext, consoleToken, RUNS } from './rig/workflows.ts';

const TOKENS = '/v1/bridge/admin/tokens';

/** Its `text()` settles when the relay ends the stream. */
const openStream = (relay, token: string) =>
  fetch(`${relay.url}/v1/bridge/events`, { headers: { Authorization: `Bearer ${token}` } });

test('each preset allows what it says and no more, and none can make a token', async ({ relay }) => {
  const answers = {};
  for (const preset of ['read_only', 'jobs', 'workflows']) {
    const { token } = (await relay.post(TOKENS, { name: preset, preset })).body;
    const tries = [
      relay.get('/v1/bridge/jobs', { token }),
      relay.post('/v1/bridge/jobs', { prompt: 'Hello', mode: 'channel' }, { token }),
      relay.post(RUNS, { templateId: 'absent' }, { token }),
      relay.post(TOKENS, { name: 'more', preset }, { token }),
      relay.post(`${TOKENS}/revoke`, { name: preset }, { token }),
      relay.get(TOKENS, { token }),
    ];
    answers[preset] = (await Promise.all(tries)).map(({ status }) => status).join(' ');
  }
  expect(answers).toEqual({
    read_only: '200 403 403 403 403 403',
    jobs: '200 202 403 403 403 403',
    workflows: '200 202 404 403 403 403',
  });
  for (const [bad, code] of [
    [{ name: 'jobs' }, 'NAME_TAKEN'],
    [{ scopes: ['admin'] }, 'INVALID_INPUT'],
    [{ profiles: ['absent'] }, 'PROFILE_NOT_FOUND'],
    [{ expires_at: '2020-01-01T00:00:00+02:00' }, 'INVALID_INPUT'],
  ]) {
    expect((await relay.post(TOKENS, { name: 'new', preset: 'jobs', ...bad })).body.error.code).toBe(code);
  }
});

test('an admin token hands on only the profiles that it names', async ({ machine }) => {
  writeConfig(machine, { profiles: { own: { worker: 'codex' } } });
  const relay = await startRelay(machine, ['--no-desktop-notify']);
  const { token } = await machine.json('token', 'create', 'boss', '--scope', 'admin', '--profile', 'own');
  const create = (profile: string) =>
    relay.post(TOKENS, { name: profile, preset: 'jobs', profiles: [profile] }, { token });
  expect([(await create('own')).status, (await create('default')).status]).toEqual([200, 403]);
});

test('a token that the console asks for goes to that tab once, is never stored, and ends its streams when revoked', async ({
  machine,
  relay,
}) => {
  const tab = { token: await consoleToken(relay) };
  const { action_id } = (await relay.post(TOKENS, { name: 'editor', preset: 'jobs', profiles: ['default'] }, tab)).body;
  const names = async () => (await relay.get(TOKENS, tab)).body.tokens.map(({ name }) => name);
  expect(await names()).not.toContain('editor');
  await approveNext(machine, relay);
  expect(await names()).toContain('editor');

  const outcome = `/v1/bridge/requests/${action_id}`;
  expect((await relay.get(outcome)).status).toBe(404);
  const { token } = (await relay.get(outcome, tab)).body.result;
  expect((await relay.get(outcome, tab)).body).toEqual({ status: 'approved', result: null });
  const stored = ['events', 'actions', 'tokens', 'idempotency'].map((table) =>
    queryStore(machine, `SELECT * FROM ${table}`),
  );
  expect(JSON.stringify(stored)).not.toContain(token);

  const stream = await openStream(relay, token);
  expect(stream.status).toBe(200);
  await relay.post(`${TOKENS}/revoke`, { name: 'editor' }, tab);
  await stream.text();
  expect((await relay.get('/v1/bridge/jobs', { token })).status).toBe(401);
});

test("an expiring token's open stream ends with it", async ({ machine, relay }) => {
  const brief = await machine.json('token', 'create', 'brief', '--scope', 'read', '--expires', 'in 90d');
  expect(Math.round((Date.parse(brief.expires_at) - Date.parse(brief.created_at)) / DAY)).toBe(90);
  const soon = `strftime('%Y-%m-%dT%H:%M:%fZ', 'now', '+8 seconds')`;
  queryStore(machine, `UPDATE tokens SET doc = json_set(doc, '$.expires_at', ${soon}) WHERE name = 'brief'`);
  const stream = await openStream(relay, brief.token);
  expect(stream.status).toBe(200);
  await stream.text();
  expect((await relay.get('/v1/bridge/jobs', { token: brief.token })).status).toBe(401);
});
