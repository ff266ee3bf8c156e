import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { blockClaim, test } from './console/fixture.ts';
import { approveAsOwner, ownerToken, postAsOwner, queryStore, rawRequest } from './rig/owner.ts';
import { approveProposal, detailOf, journalOf, proposalFor } from './rig/proposals.ts';
import { startRelay } from './rig/relay.ts';

const redeem = (relay, link = relay.link) =>
  relay.post('/relay/api/sign-in', { code: link.split('#code=')[1] }, { token: null });
const statusWith = async (relay, token) => (await relay.get('/relay/api/overview', { token })).status;

test("no token approves or reaches the owner's routes over TCP", async ({ machine, relay }) => {
  const key = await blockClaim(relay, 'api');
  const { id, revision, digest } = await proposalFor(relay, key);
  const tab = (await redeem(relay)).body.token;
  const admin = await relay.createToken(['admin']);
  const routes = [
    ['POST', `/relay/api/actions/${id}/approve`, { revision, digest }],
    ['POST', `/relay/api/handoffs/${id}/launch`, { pid: 1 }],
    ['POST', '/relay/api/links', {}],
    ['POST', '/relay/api/tokens', { name: 'mine', scopes: ['admin'] }],
    ['POST', '/relay/api/tokens/revoke', { name: 'mine' }],
    ['POST', '/hooks/claude-code', { hook_event_name: 'Stop', session_id: 'a' }],
    ['GET', '/relay/api/tokens'],
    ['GET', '/relay/api/approver'],
  ];
  for (const [method, path, body] of routes) {
    const status = async (token) => (await relay.request(method, path, body, { token })).status;
    expect(await Promise.all([tab, admin, ownerToken(machine), null].map(status)), path).toEqual([403, 403, 401, 401]);
  }
  expect((await postAsOwner(machine, routes[0][1], { revision, digest }, admin)).status).toBe(403);
  expect((await detailOf(relay, key)).handoff?.status).toBe('pending_approval');
});

test('a sign-in link works once, even when two tabs race for it', async ({ machine, relay }) => {
  const answers = await Promise.all([redeem(relay), redeem(relay), redeem(relay, '#code=guess')]);
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 401, 401]);
  expect((await redeem(relay, (await machine.json('open', '--print')).url)).status).toBe(200);
});

test("a tab's token ends at sign-out, or when it is old", async ({ machine, relay }) => {
  const first = (await redeem(relay)).body.token;
  const second = (await redeem(relay, (await machine.json('open', '--print')).url)).body.token;
  await relay.post('/relay/api/sign-out', {}, { token: first });
  expect([await statusWith(relay, first), await statusWith(relay, second)]).toEqual([401, 200]);
  queryStore(machine, `UPDATE tokens SET doc = json_set(doc, '$.expires_at', '2020-01-01T00:00:00.000Z')`);
  expect(await statusWith(relay, second)).toBe(401);
});

test('an approved sign-in request gives one token, and only to the tab that asked', async ({ machine, relay }) => {
  const { id, secret } = (await relay.post('/relay/api/sign-in/requests', {}, { token: null })).body;
  await approveAsOwner(machine, (await relay.overview()).actions[0]);
  const claim = async (secret) =>
    (await relay.post(`/relay/api/sign-in/requests/${id}`, { secret }, { token: null })).body;
  expect(await claim('guess')).toEqual({ status: 'expired' });
  const tokens = (await Promise.all([claim(secret), claim(secret)])).flatMap(({ token }) => token ?? []);
  expect(tokens).toHaveLength(1);
  expect(await statusWith(relay, tokens[0])).toBe(200);
});

test('sign-in requests cannot bury the terminal in questions', async ({ relay }) => {
  const ask = async () => (await relay.post('/relay/api/sign-in/requests', {}, { token: null })).status;
  expect((await Promise.all(Array.from({ length: 7 }, ask))).sort()).toEqual([200, 200, 200, 200, 200, 429, 429]);
});

test('a read token neither acts nor learns a nonce', async ({ machine, relay }) => {
  const key = await blockClaim(relay, 'api');
  const approval = await approveProposal(machine, relay, key);
  const reader = { token: await relay.createToken(['read']) };
  expect((await relay.tool('get_handoff')).approval_token).toBe(approval.approval_token);
  expect((await relay.tool('execute_handoff', approval, reader)).error?.code).toBe('FORBIDDEN');
  expect((await relay.post('/relay/api/ingest', { state: {} }, reader)).status).toBe(403);
  const seen = [
    await relay.tool('get_handoff', {}, reader),
    await relay.get(`/relay/api/session?key=${key}`, reader),
    await journalOf(relay, 'tool'),
    await journalOf(relay, 'decision'),
  ];
  expect(JSON.stringify(seen)).not.toContain(approval.approval_token);
  expect(await statusWith(relay, await relay.createToken(['report']))).toBe(403);
});

test('a token outlives a restart, is on disk only as a hash, and stops when revoked', async ({ machine, relay }) => {
  const token = await relay.createToken(['read'], 'ci');
  await relay.stop('SIGKILL');
  const again = await startRelay(machine);
  expect(await statusWith(again, token)).toBe(200);
  expect(statSync(machine.stateDir).mode & 0o777).toBe(0o700);
  for (const path of readdirSync(machine.stateDir).map((name) => join(machine.stateDir, name))) {
    expect(statSync(path).mode & 0o077, path).toBe(0);
    if (statSync(path).isFile()) expect(readFileSync(path).includes(token), path).toBe(false);
  }
  await machine.json('token', 'revoke', 'ci');
  expect(await statusWith(again, token)).toBe(401);
});

test("the person's own gateway is let in once the config names it", async ({ machine, relay }) => {
  const headers = { Host: 'deck.example', Origin: 'https://deck.example' };
  const status = async ({ port }) =>
    (await rawRequest({ host: '127.0.0.1', port, method: 'GET', path: '/healthz', headers })).status;
  expect(await status(relay)).toBe(403);
  await relay.stop();
  writeFileSync(join(machine.stateDir, 'config.json'), '{"allowed_hosts": ["Deck.example"]}');
  expect(await status(await startRelay(machine))).toBe(200);
});

test("the console's folder gives no file from outside it", async ({ relay }) => {
  const headers = { Host: `localhost:${relay.port}` };
  for (const path of ['/app/../../package.json', '/app/..%2f..%2fpackage.json', '/app/%2e%2e/relay/main.js']) {
    const { status } = await rawRequest({ host: '127.0.0.1', port: relay.port, method: 'GET', path, headers });
    expect(status).toBeOneOf([400, 404]);
  }
});
