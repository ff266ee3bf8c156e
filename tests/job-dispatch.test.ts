import { expect, test } from 'vitest';
import { jobOf, jobReaches, runJob } from './rig/jobs.ts';
import { Machine } from './rig/machine.ts';
import { queryStore } from './rig/owner.ts';
import { startRelay } from './rig/relay.ts';
import { until } from './rig/until.ts';

const FLAGS = ['--no-desktop-notify'];

test('a job that a caller was waiting for does not start after a crash', async () => {
  await using machine = new Machine();
  const crashed = await startRelay(machine, FLAGS);
  const chat = {
    model: 'bridge/default',
    messages: [{ role: 'user', content: 'Hi' }],
    bridge: { execution: 'channel' },
  };
  const answered = crashed.post('/v1/chat/completions', chat).catch(() => 'disconnected');
  const { id } = await until(async () => (await crashed.get('/v1/bridge/jobs')).body.jobs[0]);
  const kept = await runJob(machine, 'Later', '--mode', 'channel');
  await crashed.stop('SIGKILL');
  expect(await answered).toBe('disconnected');

  const relay = await startRelay(machine, FLAGS);
  await jobReaches(relay, id, 'canceled');
  expect((await jobOf(relay, kept)).status).toBe('queued');
});

test('an ending that the database refused is stored once it can be', async () => {
  await using machine = new Machine();
  const relay = await startRelay(machine, FLAGS);
  const refuse = `CREATE TRIGGER refuse BEFORE UPDATE ON jobs WHEN NEW.status = 'failed' BEGIN SELECT RAISE(ABORT, 'No room'); END`;
  queryStore(machine, refuse);
  const id = await runJob(machine, 'There is no CLI for this');
  await until(() => relay.output().includes('No room'));
  queryStore(machine, 'DROP TRIGGER refuse');
  expect((await jobReaches(relay, id, 'failed')).error?.code).toBe('CLI_MISSING');
});
