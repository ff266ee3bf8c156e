import { expect } from 'vitest';
import { HOUR, iso } from '../shared/time.ts';
import { blockClaim, test } from './console/fixture.ts';
import { approveShown, confirmInTerminal, pick, press, shows, textOf, visit, visitSession } from './console/page.ts';
import { reportUsage, Transcript } from './console/transcript.ts';
import { BRIDGEDECK } from './rig/machine.ts';
import { startTmux } from './rig/tmux.ts';

const limit = () => ({ failure: 'rate_limit', resets_at: iso(Date.now() + 2.5 * HOUR) });

test('where no switch can help, a wait is scheduled, needs nobody, and can be cancelled', async ({
  page,
  relay,
  machine,
}) => {
  const key = await blockClaim(relay, 'api', limit());
  await visitSession(page, key);
  await shows(page, 'No model switch can help');
  await press(page, 'Wait for the reset');
  await press(page, 'Approve A');
  await confirmInTerminal(page, machine);
  await visit(page, '#/');
  await shows(page, 'Approved', '.urgent footer');
  await page.click('.urgent footer a');
  await press(page, 'Schedule it');
  await shows(page, 'Starts at the reset, in 2h 29m', '.handoff');
  expect(await textOf(page, '[aria-current="step"]')).toContain('Scheduled');

  await visit(page, '#/');
  await shows(page, 'Nothing needs you');
  expect(await textOf(page, '.session-row .standing')).toMatch(/Scheduled\s+in 2h 29m, on big/);

  await visitSession(page, key);
  await press(page, 'Cancel handoff');
  await shows(page, 'Cancelled before it was resumed', '.handoff');
  await visit(page, '#/');
  await press(page, 'Wait for the reset');
  await shows(page, 'Continue api on big at the reset', '.urgent');
});

test('one limit gives one card, whose rows switch or wait, and one yes answers all', async ({
  page,
  relay,
  machine,
}) => {
  const elsewhere = ['other', 'spare'].map((id) => ({ id, provider: 'two', billing: 'flat' }));
  const state = { provider: 'one', billing: 'flat', models: ['big', ...elsewhere] };
  for (const id of ['api', 'docs', 'web']) await blockClaim(relay, id, limit(), state);
  await shows(page, 'Continue 3 sessions', '.group');
  expect(await page.title()).toBe('(1) Bridgedeck');
  expect(await page.$('.urgent')).toBeNull();

  const choices = async () =>
    (await relay.overview()).handoffs.map(({ session_id, target, when }) => `${session_id} ${target} ${when}`).sort();
  await pick(page, 'Target for docs', 'spare');
  await pick(page, 'Target for api', 'Wait for the reset');
  await expect.poll(choices).toEqual(['api big at_reset', 'docs spare now', 'web other now']);
  await page.click('.group summary');
  await shows(page, 'At the reset', '.group .facts');
  await shows(page, 'big → spare', '.group .facts');
  expect(await textOf(page, '.group option:checked')).toBe('Wait for the reset\nspare\nother');

  await press(page, 'Approve and resume');
  await shows(page, 'Confirm in the terminal', '.group');
  const terminal = await (await startTmux(machine)).open(BRIDGEDECK);
  await terminal.shows('[y/N]');
  await terminal.press('y', 'Enter');
  await shows(page, 'Scheduled', '.standing');
  expect(await page.$('.group')).toBeNull();
  await visit(page, '#/replay');
  await shows(page, 'Due', '.entry [data-tone="info"]');
});

test('meters warn at 80% and 95%, and say how to get a first reading', async ({ page, relay, machine }) => {
  await visit(page, '#/limits');
  await shows(page, 'connect claude-code', '.accounts');
  const transcript = new Transcript(machine).prompt('Fix the build').answer('claude-opus-5-6', 'Done');
  await relay.session({ id: transcript.id, active_model: 'claude-opus-5-6' });
  const tones = () => page.$$eval('.accounts meter', (all) => all.map((meter) => meter.dataset.tone));
  const reset = Date.now() + 2.5 * HOUR;

  await reportUsage(machine, transcript, 80, 79.9, reset);
  const shown = await shows(page, '80% used', '.accounts');
  expect(shown).toMatch(/5-hour limit.*Resets in 2h 29m.*Weekly limit\s+79% used.*Resets in 3d 2h/s);
  expect(shown).not.toContain('connect');
  expect(await tones()).toEqual(['warning', 'neutral']);

  await reportUsage(machine, transcript, 95, 79.9, reset);
  await shows(page, '95% used', '.rail-meters');
  expect(await tones()).toEqual(['danger', 'neutral']);
  await visitSession(page, transcript.key);
  await shows(page, '5% of the limit left', '.agent-routes > header');
  await shows(page, 'Headroom low', '.events [data-tone="warning"]');
});

test('a grant from the form is in force only after a yes, and until it is revoked', async ({
  page,
  relay,
  machine,
}) => {
  machine.fake('codex');
  await relay.ingest({ state: { session_id: 'api' } });
  await visit(page, '#/limits');
  await page.emulateTimezone('Asia/Tokyo');
  const tomorrow = iso(Date.now() + 24 * HOUR).slice(0, 10);
  await page.locator('[type="number"]').fill('25');
  await page.locator('[placeholder^="Any directory"]').fill('/srv/api');
  await page.locator('[type="datetime-local"]').fill('2020-01-01T08:00');
  await press(page, 'Propose grant');
  await shows(page, 'within the next 7 days', '.toast');

  await page.locator('[type="datetime-local"]').fill(`${tomorrow}T21:00`);
  await press(page, 'Propose grant');
  await press(page, 'Approve A');
  await shows(page, 'Confirm in the terminal', '.request');
  expect((await relay.overview()).grants).toEqual([]);
  await approveShown(page, machine, '.request');
  await shows(page, 'Unanswered for 25 min: continue on Codex', '.grant');
  expect((await relay.overview()).grants).toMatchObject([
    { directory: '/srv/api', until: `${tomorrow}T12:00:00.000Z` },
  ]);

  await press(page, 'Revoke');
  await shows(page, 'None is in force');
  expect((await relay.overview()).grants).toEqual([]);
});
