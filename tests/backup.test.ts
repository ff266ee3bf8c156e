import { copyFileSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect } from 'vitest';
import { blockClaim, test } from './console/fixture.ts';
import { jobOf, runJob, writeConfig } from './rig/jobs.ts';
import { CHECKOUT } from './rig/machine.ts';
import { queryStore } from './rig/owner.ts';
import { approveProposal, countDecisions } from './rig/proposals.ts';
import { startRelay } from './rig/relay.ts';
import { hostStep, RUNS, runOf, TEMPLATES } from './rig/workflows.ts';

const QUIET = ['--no-desktop-notify'];

test('a restore brings the state back, but no revoked token, spent approval or job that has run', async ({
  machine,
}) => {
  writeConfig(machine, { audit_log: '~/logs/audit.jsonl' });
  const relay = await startRelay(machine, QUIET);
  const leaked = await relay.createToken(['read'], 'leaked');
  const token = await relay.token();
  const approval = await approveProposal(machine, relay, await blockClaim(relay, 'one'));
  const job = await runJob(machine, 'Send the invoices', '--mode', 'channel');
  await relay.post(TEMPLATES, {
    id: 'release',
    steps: [hostStep('notes'), hostStep('ship', 'Ship', { needs: [], approval: true })],
  });
  const run = (await relay.post(RUNS, { templateId: 'release' })).body.id;
  await machine.json('costs', 'import', join(CHECKOUT, 'fixtures/bills/revenue.csv'));

  let writing = true;
  const writes = (async () => {
    while (writing) await relay.ingest({ event: { session_id: 'busy', kind: 'note', summary: 'Working' } });
  })();
  const { file } = await machine.json('backup', `${machine.home}/backups/`).finally(() => {
    writing = false;
  });
  await writes;
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readdirSync(join(machine.home, 'backups'))).toHaveLength(1);
  expect((await machine.bridgedeck('backup', file)).stderr).toContain('exists');

  await machine.json('token', 'revoke', 'leaked');
  await machine.json('costs', 'import', join(CHECKOUT, 'fixtures/bills/stripe-balance.csv'));
  expect((await relay.tool('execute_handoff', approval)).ok).toBe(true);
  const { fence } = (await relay.post('/v1/bridge/channel/claim', { host_id: 'host', job_id: job })).body;
  expect((await relay.post('/v1/bridge/channel/complete', { job_id: job, fence, text: 'Sent' })).status).toBe(200);
  expect((await machine.bridgedeck('restore', file)).stderr).toContain('A relay is running');
  await relay.stop('SIGKILL');

  const { revoked, set_aside } = await machine.json('restore', file);
  expect(revoked).toEqual({ tokens: ['leaked'], approvers: [] });
  expect((await machine.json('audit', 'verify')).ok).toBe(true);
  expect((await machine.json('costs')).totals.revenue_usd).toBe(1328.51);
  expect(readFileSync(join(machine.home, 'logs/audit.jsonl'), 'utf8')).toContain('Restored the backup');
  expect(readFileSync(join(set_aside, 'audit.jsonl'), 'utf8')).toContain('token_revoked');
  using replaced = new DatabaseSync(join(set_aside, 'bridgedeck.db'));
  expect(replaced.prepare('SELECT status FROM jobs WHERE id = ?').get(job)).toEqual({ status: 'succeeded' });

  const again = Object.assign(await startRelay(machine, QUIET), { token: async () => token });
  expect((await again.get('/relay/api/overview', { token: leaked })).status).toBe(401);
  expect((await again.overview()).paused).toBe(true);
  await machine.json('unpause');
  expect((await again.tool('execute_handoff', approval)).error?.code).toBe('HANDOFF_REJECTED');
  expect(await jobOf(again, job)).toMatchObject({ status: 'paused', paused_for: 'person' });
  expect(await runOf(again, run)).toMatchObject({ status: 'paused' });
  expect((await again.overview()).actions.filter(({ kind }) => kind !== 'handoff')).toEqual([]);
  expect(await countDecisions(again, 'restored')).toBe(1);
  expect((await machine.json('audit', 'verify')).ok).toBe(true);
});

test('a bad backup changes nothing, and a good one mends a ruined state', async ({ machine, relay }) => {
  await relay.createToken(['read'], 'ci');
  await relay.stop();
  const [good, bad, later] = ['good', 'bad', 'later'].map((name) => join(machine.home, name));
  await machine.json('backup', good);
  const database = join(machine.stateDir, 'bridgedeck.db');

  async function expectRefusal(file: string, cause: string): Promise<void> {
    const before = [readdirSync(machine.stateDir), readFileSync(database).toString('hex')];
    expect(await machine.bridgedeck('restore', file)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(cause),
    });
    expect([readdirSync(machine.stateDir), readFileSync(database).toString('hex')]).toEqual(before);
  }

  await expectRefusal(machine.home, 'There is no file');
  const bytes = readFileSync(good);
  writeFileSync(bad, bytes.subarray(0, -4096));
  await expectRefusal(bad, 'cannot be restored');
  bytes[bytes.indexOf('1f8b0800', 0, 'hex') + 40] ^= 1;
  writeFileSync(bad, bytes);
  await expectRefusal(bad, 'cannot be restored');
  copyFileSync(database, bad);
  await expectRefusal(bad, 'did not make it');
  queryStore(machine, 'PRAGMA user_version = 99');
  await machine.json('backup', later);
  await expectRefusal(later, 'Upgrade Bridgedeck');

  writeFileSync(database, 'ruined');
  writeFileSync(join(machine.stateDir, 'config.json'), '{');
  rmSync(join(machine.stateDir, 'audit.jsonl'));
  // Nothing is left to say that the token was not revoked.
  expect((await machine.json('restore', good)).revoked.tokens).toEqual(['ci']);
  expect((await machine.json('audit', 'verify')).entries).toBe(2);
  expect(statSync(database).mode & 0o777).toBe(0o600);
});

test('a fault in the audit log does not cost the rest of a backup, and is still found', async ({ machine, relay }) => {
  await relay.createToken(['read'], 'ci');
  await relay.stop();
  const log = join(machine.stateDir, 'audit.jsonl');
  writeFileSync(log, readFileSync(log, 'utf8').replace('"actor":"', '"actor":"not '));
  const { file } = await machine.json('backup', machine.home);
  expect(await machine.json('restore', file)).toMatchObject({ audit_fault: true, revoked: { tokens: [] } });
  expect((await machine.bridgedeck('audit', 'verify')).stderr).toContain('was edited');
});
