import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from './console/fixture.ts';
import { jobOf, writeConfig } from './rig/jobs.ts';
import { BRIDGEDECK } from './rig/machine.ts';
import { outputOf } from './rig/process.ts';
import { startRelay } from './rig/relay.ts';
import { hostStep, RUNS, TEMPLATES } from './rig/workflows.ts';

test("a command's job works in the shell's folder, which no other caller may choose", async ({ machine }) => {
  const shop = join(machine.home, 'shop');
  mkdirSync(shop);
  writeConfig(machine, { profiles: { fixed: { worker: 'codex', directory: '~/app' } } });
  const relay = await startRelay(machine, ['--no-desktop-notify'], { cwd: machine.root });
  const run = async (cwd: string, ...args: string[]) =>
    JSON.parse(outputOf(await machine.run([...BRIDGEDECK, ...args, '--json'], { cwd })));
  const job = ['job', 'run', 'Fix it', '--mode', 'channel'];

  expect(await run(shop, ...job)).toMatchObject({ directory: shop, route: { permissions: 'edit' } });
  expect(await run(machine.home, ...job)).toMatchObject({ directory: machine.home, route: { permissions: 'ask' } });
  expect(await run(shop, ...job, '--profile', 'fixed')).toMatchObject({ directory: machine.project });

  await relay.post(TEMPLATES, { id: 'one', steps: [hostStep('only')] });
  const { steps } = await run(shop, 'workflow', 'run', 'one');
  expect((await jobOf(relay, steps[0].job_id)).directory).toBe(shop);

  const request = { prompt: 'Fix it', mode: 'channel' };
  expect((await relay.post('/v1/bridge/jobs', request)).body).toMatchObject({ directory: machine.root });
  expect((await relay.post('/v1/bridge/jobs', { ...request, from: shop })).status).toBe(403);
  expect((await relay.post(RUNS, { templateId: 'one', from: shop })).status).toBe(403);
});
