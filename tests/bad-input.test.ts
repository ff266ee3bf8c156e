import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { expect } from 'vitest';
import { DEFAULT_PORT } from '../bridge-server/http/listen.ts';
import { blockClaim, test } from './console/fixture.ts';
import { serve } from './rig/loopback.ts';
import { BRIDGEDECK } from './rig/machine.ts';
import { queryStore, rawRequest } from './rig/owner.ts';
import { approveProposal } from './rig/proposals.ts';
import { SIGNED_IN_LINK } from './rig/relay.ts';

const REPORT = JSON.stringify({ state: { session_id: 'a' } });
const ingestAt = ({ port }, headers = {}) => ({ host: '127.0.0.1', port, path: '/relay/api/ingest', headers });
const stored = (machine) => queryStore(machine, 'SELECT kind FROM events UNION ALL SELECT key FROM sessions');

test('a malformed report is refused by the name of its field, and none of it is stored', async ({ machine, relay }) => {
  const cases = [
    ['{"state":', 'not JSON'],
    ['', '"state", "event" or both'],
    ['null', 'expected object'],
    ['['.repeat(100_000), 'not JSON'],
    [{ state: { session_id: 7 } }, 'state.session_id'],
    [{ state: { session_id: '  ' } }, 'state.session_id'],
    [{ state: { models: 'a,b' } }, 'state.models'],
    [{ state: { models: ['a', 3] } }, 'state.models.1'],
    [{ state: { context_tokens: -1 } }, 'state.context_tokens'],
    [{ state: { session_id: 'good' }, event: { summary: 'no kind' } }, 'event.kind'],
    [{ event: { kind: 'failure', resets_at: '2027-01-05 15:00' } }, 'event.resets_at'],
    [{ event: { kind: 'failure', resets_at: Date.now() } }, 'event.resets_at'],
    [{ event: { kind: 'note', summary: 'x'.repeat(16_001) } }, /event\.summary.*16000/],
  ];
  for (const [report, named] of cases) {
    const { status, body } = await relay.post('/relay/api/ingest', report, { token: null });
    expect(status).toBe(400);
    expect(body.error.message).toMatch(named);
  }
  expect(stored(machine)).toEqual([]);
});

test('an oversized body is refused by its limit, whether declared or chunked', async ({ machine, relay }) => {
  const pieces = [REPORT, ...Array(5).fill(' '.repeat(60_000))];
  const keepAlive = { Connection: 'keep-alive' };
  for (const body of [pieces, [pieces.join('')]]) {
    const answer = await rawRequest(ingestAt(relay, keepAlive), ...body);
    expect(answer).toMatchObject({ status: 413, body: { error: { message: expect.stringContaining('262144') } } });
  }
  expect(stored(machine)).toEqual([]);
  expect((await rawRequest(ingestAt(relay), REPORT.slice(0, 9), REPORT.slice(9))).status).toBe(200);
});

test('a client that hangs up in mid-body stores nothing and troubles nobody', async ({ machine, relay }) => {
  const socket = connect(relay.port, '127.0.0.1').resume();
  socket.end(`POST /relay/api/ingest HTTP/1.1\r\nHost: localhost:${relay.port}\r\nContent-Length: 99\r\n\r\n${REPORT}`);
  await once(socket, 'close');
  await relay.get('/healthz', { token: null });
  expect(stored(machine)).toEqual([]);
  expect((await relay.stop()).stderr).toBe('');
});

test("a tool's bad input is refused by the name of its field", async ({ relay }) => {
  const faultIn = async (name, input) => (await relay.tool(name, input)).error?.message;
  expect(await faultIn('prepare_handoff', { target: 'mid' })).toMatch(/^reason/);
  expect(await faultIn('get_events', { limit: 1000 })).toMatch(/^limit.*100/);
  expect(await faultIn('get_session', { sessionId: 'a' })).toContain('sessionId');
  expect((await relay.tool('approve_handoff')).error?.hint).toContain('get_session');
});

test('a foreign Host or Origin is refused, even with a good token', async ({ relay }) => {
  const Authorization = `Bearer ${await relay.token()}`;
  const cases = [
    [{ Host: `rebound.example:${relay.port}` }, 'FOREIGN_HOST'],
    [{ Host: `localhost.example:${relay.port}` }, 'FOREIGN_HOST'],
    [{ Origin: 'https://other.example' }, 'FOREIGN_ORIGIN'],
    [{ Origin: `http://localhost:${relay.port + 1}` }, 'FOREIGN_ORIGIN'],
    [{ Origin: 'null' }, 'FOREIGN_ORIGIN'],
  ];
  for (const [headers, code] of cases) {
    const post = ingestAt(relay, { ...headers, Authorization });
    const gets = ['/healthz', '/app/', '/relay/api/events', '/none'].map((path) => ({ ...post, method: 'GET', path }));
    const answers = await Promise.all([rawRequest(post, REPORT), ...gets.map((get) => rawRequest(get))]);
    for (const answer of answers) expect(answer).toMatchObject({ status: 403, body: { error: { code } } });
  }
  expect(await relay.sessions()).toEqual([]);
});

test("no page can make a claim, not even the relay's own", async ({ machine, relay }) => {
  for (const headers of [{ Origin: `http://localhost:${relay.port}` }, { 'Sec-Fetch-Site': 'cross-site' }]) {
    expect((await rawRequest(ingestAt(relay, headers), REPORT)).status).toBe(403);
  }
  expect(stored(machine)).toEqual([]);
});

test('an id and a directory full of shell and SQL characters stay data', async ({ machine, relay }) => {
  const id = `$(touch pwned); \`touch pwned\` '"; DROP TABLE events;-- &%/../\u001b[2J`;
  const key = await blockClaim(relay, id);
  const executed = await relay.tool('execute_handoff', await approveProposal(machine, relay, key));
  expect(executed).toMatchObject({ handoff: { session_id: id, status: 'executed' }, resume_command: null });
  expect(await relay.sessions()).toMatchObject([{ id, workdir: `/srv/${id}` }]);
  expect((await machine.bridgedeck('resume', executed.handoff.id)).stderr).toContain('does not launch');
  expect([machine.project, machine.stateDir].some((folder) => existsSync(`${folder}/pwned`))).toBe(false);
});

test('a chosen port that is in use names --port, and leaves no lock behind', async ({ machine }) => {
  await using other = await serve(() => {});
  const { code, stderr } = await machine.bridgedeck('--port', String(other.port));
  expect(code).toBe(1);
  expect(stderr).toMatch(new RegExp(`^bridgedeck: Port ${other.port} is in use.*--port.*\n$`));
  await (await machine.start([...BRIDGEDECK, '--port', '0'])).printed(SIGNED_IN_LINK);
});

test('the default port gives way to a free one', async ({ machine }) => {
  const holder = createServer().listen(DEFAULT_PORT, '127.0.0.1');
  // If something else has the port, that serves as well.
  await once(holder, 'listening').catch(() => {});
  machine.own({ [Symbol.asyncDispose]: async () => void holder.close() });
  const [, port] = await (await machine.start(BRIDGEDECK)).printed(SIGNED_IN_LINK);
  expect(Number(port)).not.toBe(DEFAULT_PORT);
  expect((await machine.json('open', '--print')).url).toContain(`localhost:${port}/`);
});
