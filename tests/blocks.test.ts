import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { HOUR } from '../shared/time.ts';
import { test } from './console/fixture.ts';
import { Transcript } from './console/transcript.ts';
import { startAnthropicMock } from './rig/anthropic/mock.ts';
import { installClaudeCode } from './rig/claude-code.ts';
import { CLAUDE } from './rig/clis.ts';
import { draftOf, statusOf } from './rig/handoffs.ts';
import type { Machine } from './rig/machine.ts';
import { queryStore } from './rig/owner.ts';
import { startRelay } from './rig/relay.ts';
import { until } from './rig/until.ts';
import { startWebhookReceiver } from './rig/webhook-receiver.ts';

const begin = (machine: Machine) => new Transcript(machine).prompt('Fix the build').answer('claude-opus-5-6', 'On it.');

const start = (machine: Machine) => startRelay(machine, ['--no-desktop-notify']);

/** The routes come from the real CLI. */
async function installRoutes(machine: Machine): Promise<void> {
  installClaudeCode(machine, machine.own(await startAnthropicMock()), 'subscription');
}

test('the menu that follows a limit does not hide it, whichever is seen first', async ({ machine, relay }) => {
  mkdirSync(join(machine.claudeDir, 'sessions'));
  async function openMenu(sessionId: string) {
    const { pid } = await machine.start(['sleep', '600']);
    const presence = { pid, sessionId, status: 'waiting', waitingFor: 'dialog open' };
    writeFileSync(join(machine.claudeDir, 'sessions', `${pid}.json`), JSON.stringify(presence));
  }
  const [early, late] = [begin(machine), begin(machine).hitLimit(Date.now() + HOUR)];
  await relay.session({ id: late.id, status: 'blocked' });
  await openMenu(late.id);
  await openMenu(early.id);
  await relay.session({ id: early.id, status: 'waiting' });
  early.hitLimit(Date.now() + HOUR);
  await relay.session({ id: early.id, status: 'blocked' });
  expect((await relay.sessions()).map(({ status }) => status)).toEqual(['blocked', 'blocked']);
});

test('a block gets its proposal though the agent was trying again when it was due', async ({ machine }) => {
  await installRoutes(machine);
  const gate = join(machine.root, 'may-start');
  machine.fake(
    'claude',
    `const sleep = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    while (!require('node:fs').existsSync(${JSON.stringify(gate)})) sleep();
    require('node:child_process').spawnSync(${JSON.stringify(CLAUDE)}, process.argv.slice(2), { stdio: 'inherit' });`,
  );
  const relay = await start(machine);
  const isStored = (status: string) => () =>
    queryStore(machine, `SELECT 1 FROM sessions WHERE doc ->> 'status' = '${status}'`).length;
  const transcript = begin(machine).overload();
  await until(isStored('blocked'));
  transcript.prompt('Try again');
  await until(isStored('running'));
  writeFileSync(gate, '');
  await relay.session({ id: transcript.id, status: 'running' });
  transcript.overload();
  expect((await draftOf(relay)).session_key).toBe(transcript.key);
});

test('a cut that went stale is proposed again without a new failure, and a compaction ends it', async ({ machine }) => {
  await installRoutes(machine);
  const relay = await start(machine);
  const transcript = begin(machine).overflow();
  const first = await draftOf(relay);
  transcript.prompt('Try again').prompt('[Request interrupted by user]');
  const second = await until(async () => (await relay.overview()).actions.find(({ id }) => id !== first.id));

  transcript.compact();
  await relay.session({ id: transcript.id, status: 'idle' });
  expect(await statusOf(relay, second.id)).toBe('superseded');
});

test("a key that a vendor's error quotes reaches no webhook", async ({ machine }) => {
  const { url, deliveries } = machine.own(await startWebhookReceiver());
  await startRelay(machine, ['--no-desktop-notify', '--notify', url]);
  const key = `sk-ant-api03-${'a1B2c3'.repeat(8)}`;
  begin(machine).fail('authentication_failed', `The gateway refused ${key}`);
  const { body } = await until(() => deliveries[0]);
  expect([body.includes('The gateway refused'), body.includes(key)]).toEqual([true, false]);
});
