import { join } from 'node:path';
import { expect } from 'vitest';
import { SCOPES } from '../shared/api.ts';
import { test } from './console/fixture.ts';
import { ownerToken, queryStore, rawRequest } from './rig/owner.ts';

/** A route that needs no token is a decision, so it has to be named here. */
const PUBLIC = [
  'GET /',
  'GET /app',
  'GET /app/*',
  'GET /healthz',
  'GET /relay/api/tools',
  'POST /relay/api/ingest',
  'GET /relay/api/ingest/handoff',
  'POST /relay/api/sign-in',
  'POST /relay/api/sign-in/requests',
  'POST /relay/api/sign-in/requests/:id',
  'GET /relay/api/sign-in/ways',
  'POST /relay/api/sign-in/passkey-options',
  'POST /relay/api/sign-in/passkey',
  'POST /relay/api/pairings',
  'GET /relay/api/enrolments/:id',
  // These only say that there is no such thing.
  'POST /relay/api/tools/:name',
  'POST /v1/:other',
];

/** These take a token of any scope, as each tool behind them asks for its own. */
const ANY_TOKEN = ['POST /mcp', 'GET /mcp', 'GET /relay/api/own-tools'];

const nameOf = ({ method, path }) => `${method} ${path}`;

async function routeTable(machine) {
  const headers = { Authorization: `Bearer ${ownerToken(machine)}` };
  const socketPath = join(machine.stateDir, 'relay.sock');
  return (await rawRequest({ socketPath, method: 'GET', path: '/relay/api/route-table', headers })).body.routes;
}

test('every route refuses a missing token, a wrong scope, a foreign site and a body over its limit', async ({
  machine,
  relay,
}) => {
  const routes = await routeTable(machine);
  expect(routes.map(nameOf)).toEqual(expect.arrayContaining([...PUBLIC, ...ANY_TOKEN]));
  expect(routes.length).toBeGreaterThan(80);

  const admin = await relay.createToken(['admin']);
  const lacking = new Map([['public', await relay.createToken(['report'])]]);
  for (const scope of SCOPES) {
    lacking.set(scope, await relay.createToken(SCOPES.filter((other) => other !== scope && other !== 'admin')));
  }
  const kept = () => queryStore(machine, 'SELECT * FROM events');
  const before = kept();

  for (const route of routes) {
    const { method, access, body_limit } = route;
    const path = route.path.replace(/:[^/]+|\*/g, 'x');
    async function expectRefusal(why: string, status: number, token: string | null, more: object = {}) {
      const headers = { ...(token && { Authorization: `Bearer ${token}` }), ...more };
      const answer = await rawRequest({ host: '127.0.0.1', port: relay.port, method, path, headers });
      expect([answer.status, typeof answer.body.error?.message], `${nameOf(route)}, ${why}`).toEqual([
        status,
        'string',
      ]);
    }
    await expectRefusal('foreign origin', 403, admin, { Origin: 'https://other.example' });
    await expectRefusal('foreign host', 403, admin, { Host: `other.example:${relay.port}` });
    await expectRefusal('unknown token', 401, 'bd_unknown');
    await expectRefusal("the command's token on the port", 401, ownerToken(machine));
    if (!PUBLIC.includes(nameOf(route))) await expectRefusal('no token', 401, null);
    if (![...PUBLIC, ...ANY_TOKEN].includes(nameOf(route))) {
      await expectRefusal('wrong scope', 403, lacking.get(access) ?? admin);
    }
    if (body_limit && access !== 'owner' && access !== 'socket') {
      await expectRefusal('large body', 413, admin, { 'Content-Length': body_limit + 1 });
    }
  }
  expect(kept()).toEqual(before);
});

test('a token that may only read changes no record, whichever route it posts to', async ({ machine, relay }) => {
  const token = await relay.createToken(['read']);
  const posts = (await routeTable(machine)).filter(({ method, access }) => method === 'POST' && access === 'read');
  const job = (await relay.post('/v1/bridge/jobs', { prompt: 'Wait', mode: 'channel' })).body;
  const body = { prompt: 'Go', text: 'Go', mode: 'channel', templateId: 'a', name: 'a', scopes: ['admin'] };
  const tables = queryStore(machine, `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'event%'`);
  const records = () => tables.map(({ name }) => queryStore(machine, `SELECT * FROM ${name}`));
  const before = records();

  for (const { path } of posts) {
    expect((await relay.post(path.replace(/:\w+/g, job.id), body, { token })).status, path).toBeLessThan(500);
  }
  expect(posts.length).toBeGreaterThan(10);
  expect(records()).toEqual(before);
});
