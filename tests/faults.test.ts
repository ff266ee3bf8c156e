import { once } from 'node:events';
import { closeSync, openSync, readFileSync, statSync, writeSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { expect } from 'vitest';
import which from 'which';
import { DAY, HOUR, iso } from '../shared/time.ts';
import { blockClaim, test } from './console/fixture.ts';
import { Transcript } from './console/transcript.ts';
import { installClock } from './rig/clock.ts';
import { jobReaches } from './rig/jobs.ts';
import { serve } from './rig/loopback.ts';
import { BRIDGEDECK } from './rig/machine.ts';
import { queryStore } from './rig/owner.ts';
import { outputOf } from './rig/process.ts';
import { approveProposal, countDecisions, journalOf, proposalFor } from './rig/proposals.ts';
import { startRelay } from './rig/relay.ts';
import { until } from './rig/until.ts';
import { startWebhookReceiver } from './rig/webhook-receiver.ts';

const QUIET = ['--no-desktop-notify'];
const note = (relay, summary: string) => relay.post('/relay/api/ingest', { event: { kind: 'note', summary } });
const blocked = (machine) => new Transcript(machine).prompt('Fix it').answer('claude-opus-5-6', 'Started.').overload();

test('a disk that takes no more is named, and what came meanwhile is stored once it does', async ({
  machine,
  relay,
}) => {
  const limitFiles = async (bytes: number | string) =>
    outputOf(await machine.run([which.sync('prlimit'), `--pid=${relay.pid}`, `--fsize=${bytes}:`]));
  await relay.token();
  await limitFiles(statSync(join(machine.stateDir, 'bridgedeck.db-wal')).size + 200_000);

  let accepted = 0;
  while ((await note(relay, 'x'.repeat(10_000))).status === 200) accepted++;
  await limitFiles(1);
  expect(await note(relay, 'Refused')).toMatchObject({
    status: 503,
    body: { error: { hint: expect.stringContaining('Free some space') } },
  });
  const { key } = blocked(machine);
  await until(() => relay.output().includes('The disk refused'));
  expect(await relay.sessions()).toHaveLength(1);

  await limitFiles('unlimited');
  await proposalFor(relay, key);
  expect(accepted).toBeGreaterThan(0);
  expect(queryStore(machine, `SELECT 1 FROM events WHERE kind = 'note'`)).toHaveLength(accepted);
  expect(await machine.json('audit', 'verify')).toMatchObject({ ok: true });
});

test.for(['events', 'sessions'])(
  'a damaged page of %s is named, with the remedy',
  async (table, { machine, relay }) => {
    await proposalFor(relay, await blockClaim(relay, 'api'));
    await relay.stop();
    const [{ rootpage }] = queryStore(machine, `SELECT rootpage FROM sqlite_schema WHERE name = '${table}'`);
    const file = openSync(join(machine.stateDir, 'bridgedeck.db'), 'r+');
    writeSync(file, Buffer.alloc(4096, 'garbage'), 0, 4096, (rootpage - 1) * 4096);
    closeSync(file);
    const damaged = /database is damaged.*backup/;

    const again = await machine.start([...BRIDGEDECK, '--port', '0', ...QUIET]);
    await until(() => again.output().match(damaged), { show: again.output });
    if (table === 'events') expect((await machine.bridgedeck('audit', 'verify')).stderr).toMatch(damaged);
  },
);

test('a block whose proposal a crash cut off is proposed and told of at the next start, once', async ({ machine }) => {
  const webhook = machine.own(await startWebhookReceiver());
  const first = await startRelay(machine, QUIET);
  const { key } = blocked(machine);
  await proposalFor(first, key);
  await first.stop('SIGKILL');
  for (const table of ['actions', 'handoffs']) queryStore(machine, `DELETE FROM ${table}`);
  queryStore(machine, `UPDATE events SET data = '{"history":false}' WHERE kind = 'blocked'`);

  const second = await startRelay(machine, [...QUIET, '--notify', webhook.url]);
  const { id } = await proposalFor(second, key);
  await until(() => webhook.deliveries.length);
  await second.stop();
  const third = await startRelay(machine, [...QUIET, '--notify', webhook.url]);
  await third.overview();
  await blockClaim(third, 'later');
  await until(() => webhook.deliveries.at(-1).body.includes('later'));
  expect([webhook.deliveries.length, (await proposalFor(third, key)).id]).toEqual([2, id]);
});

test.for([
  ['ahead', 2 * HOUR],
  ['back', -3 * DAY],
])('a clock that jumps %s voids an approval for good, and loses no activity', async ([, jump], { machine }) => {
  const setClock = installClock(machine);
  const relay = await startRelay(machine, QUIET);
  const approval = await approveProposal(machine, relay, await blockClaim(relay, 'api'));
  setClock(jump);
  expect((await relay.tool('execute_handoff', approval)).error?.code).toBe('STALE_APPROVAL');
  await expect.poll(() => countDecisions(relay, 'expired')).toBe(1);
  await relay.stop();

  // A start prunes.
  const again = await startRelay(machine, QUIET);
  const fresh = await approveProposal(machine, again, await blockClaim(again, 'web'));
  expect((await again.tool('execute_handoff', fresh)).ok).toBe(true);
  expect(await journalOf(again, 'agent')).toMatchObject([{ session_key: 'claim:api' }, { session_key: 'claim:web' }]);
  setClock(0);
  expect((await again.tool('execute_handoff', approval)).ok).toBe(false);
  expect(await machine.json('audit', 'verify')).toMatchObject({ ok: true });
});

test('a job that waits for a reset starts when the clock jumps past it', async ({ machine }) => {
  const setClock = installClock(machine);
  const relay = await startRelay(machine, QUIET);
  const { id } = (await relay.post('/v1/bridge/jobs', { prompt: 'Wait', mode: 'channel' })).body;
  await relay.post(`/v1/bridge/jobs/${id}/pause`);
  const parked = `'$.paused_for', 'limit', '$.retryAt', '${iso(Date.now() + 5 * HOUR)}'`;
  queryStore(machine, `UPDATE jobs SET doc = json_set(doc, ${parked})`);
  setClock(6 * HOUR);
  await jobReaches(relay, id, 'queued');
});

test('a stream that is never read costs no memory, holds up nobody, and ends with its token', async ({
  machine,
  relay,
}) => {
  const headers = { Authorization: `Bearer ${await relay.createToken(['read'], 'deaf')}`, 'Last-Event-ID': '0' };
  const megabytes = () => Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${relay.pid}/status`, 'utf8'))[1]) / 1024;
  // 60 MB in all, which twenty streams would hold twenty times.
  queryStore(
    machine,
    `WITH RECURSIVE counter (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counter WHERE n < 60000)
    INSERT INTO events SELECT NULL, '${iso(Date.now())}', 'agent', 'note', 'test', NULL, hex(zeroblob(500)), NULL, NULL
    FROM counter`,
  );
  const before = megabytes();
  const open = async () => (await once(get(`${relay.url}/relay/api/events`, { headers, agent: false }), 'response'))[0];
  const streams = await Promise.all(Array.from({ length: 20 }, open));
  for (let count = 0; count < 100; count++) expect((await note(relay, 'Heard')).status).toBe(200);
  expect(megabytes() - before).toBeLessThan(300);

  await machine.json('token', 'revoke', 'deaf');
  const received = await Promise.all(streams.map((stream) => stream.reduce((size, { length }) => size + length, 0)));
  expect(Math.max(...received)).toBeLessThan(30e6);
});

test('a webhook that hangs delays nothing, and a missing desktop is told of once', async ({ machine }) => {
  let held = 0;
  const hanging = machine.own(await serve(() => void held++));
  const working = machine.own(await startWebhookReceiver());
  const relay = await startRelay(machine, ['--notify', hanging.url, '--notify', working.url]);
  for (const id of ['api', 'web']) await proposalFor(relay, await blockClaim(relay, id));
  await until(() => held === 2 && working.deliveries.length === 2);
  expect(await relay.stop()).toMatchObject({ code: 0, stderr: expect.stringMatching(/^.*is not on PATH.*\n$/) });
  expect(held).toBe(2);
});

test('of relays that start at once on a state that a crash left, one runs', async ({ machine, relay }) => {
  await relay.stop('SIGKILL');
  const rivals = await Promise.all(Array.from({ length: 4 }, () => machine.start([...BRIDGEDECK, '--port', '0'])));
  const attached = () => rivals.filter(({ output }) => output().includes('already running'));
  const running = () => rivals.filter(({ output }) => output().includes('No terminal is attached'));
  await until(() => attached().length + running().length === 4, { show: () => rivals.map(({ output }) => output()) });
  expect(running()).toHaveLength(1);
  expect(await machine.json('status')).toMatchObject({ sessions: [] });
});
