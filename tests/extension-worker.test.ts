import { expect } from 'vitest';
import { HOUR, iso, MINUTE } from '../shared/time.ts';
import { blockClaim } from './console/fixture.ts';
import { press, shows, textOf } from './console/page.ts';
import { Transcript } from './console/transcript.ts';
import { test } from './extension/fixture.ts';
import { connect } from './extension/rig.ts';
import { journalOf } from './rig/proposals.ts';
import { startRelay } from './rig/relay.ts';
import { until } from './rig/until.ts';

const QUIET = ['--no-desktop-notify'];

test('a block from before a restart is counted but not told', async ({ machine, relay, extension }) => {
  await relay.stop();
  const old = Object.assign(new Transcript(machine), { age: 10 * MINUTE });
  old.prompt('An old task').answer('claude-opus-5-6', 'Done.').overload();
  const restarted = await startRelay(machine, [...QUIET, '--port', String(relay.port)]);
  await expect.poll(() => extension.badge()).toBe('1');

  const fresh = await blockClaim(restarted, 'fresh');
  await expect.poll(() => extension.badge()).toBe('2');
  await expect.poll(() => extension.notifications()).toEqual([expect.stringContaining(fresh)]);
});

test('one limit is one notification, one on the badge and one approval', async ({ relay, extension, inbox }) => {
  const limit = { failure: 'rate_limit', resets_at: iso(Date.now() + HOUR) };
  const state = {
    provider: 'one',
    billing: 'flat',
    models: ['big', { id: 'other', provider: 'two', billing: 'flat' }],
  };
  for (const id of ['api', 'docs', 'web']) await blockClaim(relay, id, limit, state);
  await until(async () => (await relay.overview()).actions.some(({ covers }) => covers.length === 3));
  await until(async () => (await extension.notifications()).length);
  await inbox.reload();
  expect(await shows(inbox, 'Continue 3 sessions')).not.toContain('1 of');
  expect(await extension.notifications()).toHaveLength(1);
  await expect.poll(() => extension.badge()).toBe('1');

  await inbox.keyboard.press('a');
  const statuses = async () => (await relay.overview()).handoffs.map(({ status }) => status);
  await expect.poll(statuses).toEqual(['approved', 'approved', 'approved']);
});

test('a worker that died tells what it missed, and repeats nothing', async ({ relay, extension }) => {
  await blockClaim(relay, 'before');
  const [first] = await until(async () => (await extension.notifications()).length && extension.notifications());
  const worker = await extension.worker();
  await worker.evaluate((id) => chrome.notifications.clear(id), first);
  expect(await worker.evaluate(() => chrome.alarms.getAll())).toMatchObject([{ periodInMinutes: 0.5 }]);

  // The alarm is brought forward, to spare the test its half minute.
  const page = await extension.browser.newPage();
  await page.goto(worker.url().replace('background.js', 'harness.html'));
  await worker.close();
  const missed = await blockClaim(relay, 'meanwhile');
  await until(async () => (await journalOf(relay, 'relay')).some(({ data }) => data?.needs_you === missed));
  await page.evaluate(() => chrome.alarms.create('reconnect', { when: Date.now() }));

  await expect.poll(() => extension.notifications()).toEqual([expect.stringContaining(missed)]);
  await expect.poll(() => extension.badge()).toBe('2');
});

test('a relay on a new port needs no new pairing, and a revoked pairing says so', async ({
  machine,
  relay,
  extension,
  inbox,
}) => {
  await relay.stop('SIGKILL');
  await expect.poll(() => extension.badge()).toBe('?');
  await shows(inbox, 'The relay does not answer');

  const moved = await startRelay(machine, QUIET);
  await blockClaim(moved, 'one');
  await connect(inbox, moved);
  await shows(inbox, `Paired with localhost:${moved.port}`);
  await expect.poll(() => extension.badge()).toBe('1');

  const { approvers } = await moved.overview();
  expect(approvers).toHaveLength(1);
  await machine.json('approver', 'remove', approvers[0].id);
  await shows(inbox, 'does not know this browser');
  expect(await textOf(inbox)).not.toContain('/srv/one');
  await expect.poll(() => extension.badge()).toBe('off');

  await extension.pair(machine, moved);
  await inbox.bringToFront();
  await press(inbox, 'Unpair');
  await expect.poll(async () => (await moved.overview()).approvers).toEqual([]);
});
