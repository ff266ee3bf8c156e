import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { blockClaim, test } from './console/fixture.ts';
import { Transcript } from './console/transcript.ts';
import { CHECKOUT } from './rig/machine.ts';
import { openStore, queryStore } from './rig/owner.ts';
import { approveProposal, countDecisions, journalOf, proposalFor } from './rig/proposals.ts';
import { startRelay } from './rig/relay.ts';
import { until } from './rig/until.ts';

test('kill -9 under load loses no acknowledged event, open proposal or spent nonce', async ({ machine, relay }) => {
  const open = await proposalFor(relay, await blockClaim(relay, 'open'));
  const spent = await approveProposal(machine, relay, await blockClaim(relay, 'spent'));
  await relay.tool('execute_handoff', spent);

  const acknowledged: string[] = [];
  async function report(_, writer: number): Promise<void> {
    for (let count = 0; ; count++) {
      const summary = `${writer}-${count}`;
      await relay.ingest({ event: { session_id: `writer-${writer}`, kind: 'note', summary } });
      if (acknowledged.push(summary) === 600) process.kill(relay.pid, 'SIGKILL');
    }
  }
  await Promise.allSettled(Array.from({ length: 16 }, report));
  expect((await relay.finished).signal).toBe('SIGKILL');

  const again = await startRelay(machine);
  const kept = new Set(queryStore(machine, 'SELECT summary FROM events').map(({ summary }) => summary));
  expect(acknowledged.filter((summary) => !kept.has(summary))).toEqual([]);
  expect((await again.overview()).actions).toEqual([open]);
  expect((await again.tool('execute_handoff', spent)).already_executed).toBe(true);
  expect(await countDecisions(again, 'executed')).toBe(1);
  expect(await machine.json('audit', 'verify')).toMatchObject({ ok: true });
});

test('a locked database is named, and a block that came meanwhile is not lost', async ({ machine }) => {
  const transcript = new Transcript(machine).prompt('Fix the build');
  const rollout = join(machine.codexDir, 'sessions/2027/01/02/rollout.jsonl');
  mkdirSync(dirname(rollout), { recursive: true });
  const relay = await startRelay(machine, ['--no-desktop-notify']);
  await relay.session({ id: transcript.id });
  {
    using other = openStore(machine);
    other.exec('BEGIN IMMEDIATE');
    transcript.overload();
    copyFileSync(join(CHECKOUT, 'fixtures/codex/rollout-usage-limit.jsonl'), rollout);
    await until(() => relay.output().includes('Another program has the database locked'));
    const { status, body } = await relay.post('/relay/api/ingest', { state: { session_id: 'refused' } });
    expect([status, body.error.code]).toEqual([503, 'STORAGE_UNAVAILABLE']);
  }
  await relay.session({ id: transcript.id, status: 'blocked' });
  await expect.poll(() => queryStore(machine, `SELECT 1 FROM sessions WHERE key LIKE 'codex:%'`)).toHaveLength(1);
  expect(queryStore(machine, `SELECT 1 FROM sessions WHERE key LIKE 'claim:%'`)).toEqual([]);
});

test('retention removes old activity, sessions and file positions, and no decision', async ({ machine, relay }) => {
  await proposalFor(relay, await blockClaim(relay, 'old'));
  const transcript = new Transcript(machine).prompt('Fix the build');
  await relay.session({ id: transcript.id });
  await relay.ingest({ event: { session_id: 'new', kind: 'note', summary: 'Recent' } });
  await relay.stop();

  const old = `'2020-01-01T00:00:00.000Z'`;
  const positions = `name GLOB 'position:*'`;
  queryStore(machine, 'DROP TRIGGER decisions_never_change');
  queryStore(machine, `UPDATE events SET at = ${old} WHERE summary <> 'Recent'`);
  queryStore(machine, `UPDATE sessions SET doc = json_set(doc, '$.updated_at', ${old}) WHERE key <> 'claim:new'`);
  expect(
    queryStore(machine, `UPDATE notes SET doc = json_replace(doc, '$.at', ${old}) WHERE ${positions} RETURNING 1`),
  ).toHaveLength(1);

  const again = await startRelay(machine, ['--source', 'generic']);
  await expect.poll(() => journalOf(again, 'agent')).toMatchObject([{ summary: 'Recent' }]);
  expect(queryStore(machine, 'SELECT key FROM sessions')).toEqual([{ key: 'claim:new' }]);
  expect(queryStore(machine, `SELECT name FROM notes WHERE ${positions}`)).toEqual([]);
  expect(await countDecisions(again, 'proposed')).toBe(1);
  expect((await again.get('/relay/api/events', { headers: { 'Last-Event-ID': '1' } })).status).toBe(409);
});

test('a damaged database, or one from a newer version, stops the start with a remedy', async ({ machine }) => {
  mkdirSync(machine.stateDir);
  queryStore(machine, 'PRAGMA user_version = 999');
  expect(await machine.bridgedeck('--port', '0')).toMatchObject({ code: 1, stderr: expect.stringMatching('Upgrade') });
  writeFileSync(join(machine.stateDir, 'bridgedeck.db'), 'not a database '.repeat(100));
  expect(await machine.bridgedeck('--port', '0')).toMatchObject({ code: 1, stderr: expect.stringMatching('backup') });
});
