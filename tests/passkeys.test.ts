import { join } from 'node:path';
import { expect } from 'vitest';
import { actionOfKind, confirmPasskey, enrol, namePasskey, plugIn } from './console/authenticator.ts';
import { blockClaim, test } from './console/fixture.ts';
import { press, shows, textOf, visit, visitSession } from './console/page.ts';
import { BRIDGEDECK, CHECKOUT } from './rig/machine.ts';
import { countDecisions, detailOf, journalOf, proposalFor } from './rig/proposals.ts';
import { startTmux } from './rig/tmux.ts';

const WITH_PAID_ROUTE = { billing: 'flat', models: ['big', 'mid', { id: 'paid', billing: 'metered' }] };

test('a passkey is offered before a block, confirmed by its code, and signs in after a reload', async ({
  page,
  relay,
  machine,
}) => {
  await plugIn(page);
  expect((await relay.get('/relay/api/sign-in/ways', { token: null })).body).toEqual({ passkey: false });
  await relay.ingest({ state: { session_id: 'api', model: 'big', ...WITH_PAID_ROUTE } });
  await shows(page, 'Add a passkey before you need it');
  await blockClaim(relay, 'web');
  expect(await shows(page, '1 thing needs you')).not.toContain('before you need it');

  await namePasskey(page, 'Laptop');
  await shows(page, join(CHECKOUT, 'dist', 'extension'), '.guide');
  const code = await shows(page, '-', '.matching-code');
  const { id } = await actionOfKind(relay, 'enrol');
  const terminal = await (await startTmux(machine)).open([...BRIDGEDECK, 'approve', id]);
  expect(await terminal.shows('[y/N]')).toContain(code);
  await terminal.press('y', 'Enter');
  await shows(page, 'Laptop', '.approver');
  expect((await relay.overview()).passkey_wanted).toBe(false);

  await page.reload();
  await press(page, 'Sign in with a passkey');
  await press(page, 'Rename Laptop');
  await page.locator('[aria-label="New name"]').fill('<b>Desk</b>');
  await press(page, 'Save');
  await shows(page, '<b>Desk</b>', '.approver');
});

test('the gate offers no passkey where there is none, and is told no path', async ({ tab, relay }) => {
  await tab.goto(`${relay.url}/app/`);
  const answer = tab.waitForResponse((response) => response.url().endsWith('/sign-in/requests'));
  await press(tab, 'Ask the terminal');
  expect(await (await answer).text()).not.toContain('/');
  expect(await shows(tab, 'node bin/bridgedeck.js approve s-')).not.toContain('passkey');
});

test('a second passkey needs the first, and removing one needs a passkey', async ({ page, relay, machine }) => {
  const first = await enrol(page, machine, relay);
  await namePasskey(page, 'Same device');
  await shows(page, 'already holds one', '.toast');

  await first.setTouched(false);
  const second = await plugIn(page);
  await namePasskey(page, 'Spare key');
  await shows(page, 'use a passkey that you added before');
  await second.setTouched(false);
  await first.setTouched(true);
  await press(page, 'Use an existing passkey');
  await confirmPasskey(page, machine, relay, 'Spare key');

  await press(page, 'Remove Laptop');
  await shows(page, 'This needs a passkey', '.request');
  expect((await relay.overview()).approvers).toHaveLength(2);
  await first.setTouched(false);
  await second.setTouched(true);
  await press(page, 'Approve A');
  await press(page, 'Use passkey');
  await expect.poll(() => textOf(page, '.approver')).not.toContain('Laptop');
  expect((await journalOf(relay, 'decision')).at(-1)).toMatchObject({
    kind: 'approver_removed',
    actor: 'passkey:Spare key',
  });
});

test('a request to remove a passkey is asked once, and ends with the passkey', async ({ page, relay, machine }) => {
  await enrol(page, machine, relay);
  const id = (await relay.overview()).approvers[0]?.id ?? '';
  const ask = async () => (await relay.post(`/relay/api/approvers/${id}/remove`)).body;
  expect(await ask()).toEqual(await ask());
  await machine.json('approver', 'remove', id);
  expect(await relay.overview()).toMatchObject({ approvers: [], actions: [] });
});

test('a tier 2 handoff gets no y in a terminal, and a fresh passkey each time', async ({ page, relay, machine }) => {
  const authenticator = await enrol(page, machine, relay);
  const key = await blockClaim(relay, 'api', {}, WITH_PAID_ROUTE);
  await visitSession(page, key);
  await page.locator('select').fill('paid');
  await shows(page, 'This needs a passkey', '.handoff');
  const { id } = await proposalFor(relay, key);

  const tmux = await startTmux(machine);
  for (const terminal of [await tmux.open(BRIDGEDECK), await tmux.open([...BRIDGEDECK, 'approve', id])]) {
    expect(await terminal.shows(`console at http://localhost:${relay.port}/app/`)).not.toContain('[y/N]');
  }

  await press(page, 'Approve A');
  expect(await shows(page, 'tier 2', 'dialog')).not.toContain('Ask the terminal');
  await press(page, 'Use passkey');
  await shows(page, 'Approved', '[aria-current="step"]');
  const signed = await authenticator.signatures();

  await relay.post(`/relay/api/handoffs/${id}/edit`, { revision: 2, note: 'Keep it short' });
  await press(page, 'Approve and resume');
  await shows(page, 'Keep it short', 'dialog');
  await press(page, 'Use passkey and resume');
  await shows(page, 'fetches its handoff', '.handoff');
  expect((await detailOf(relay, key)).handoff).toMatchObject({ status: 'executed', target: 'paid', tier: 2 });
  expect(await authenticator.signatures()).toBeGreaterThan(signed);
});

test('an edit cannot slip under an open passkey dialog, and tier 1 can still go to the terminal', async ({
  page,
  relay,
  machine,
}) => {
  await enrol(page, machine, relay);
  const { id } = await proposalFor(relay, await blockClaim(relay, 'api'));
  await visit(page, '#/');
  await press(page, 'Approve A');
  await shows(page, 'Revision 1', 'dialog');
  await page.keyboard.press('r');
  await relay.post(`/relay/api/handoffs/${id}/edit`, { revision: 1, note: 'Also push to main' });
  expect(await shows(page, 'changed while you read it', 'dialog')).not.toContain('push to main');
  expect(await page.$eval('dialog .primary', (button) => button.ariaDisabled)).toBe('true');

  await press(page, 'Cancel');
  await press(page, 'Approve A');
  await shows(page, 'Also push to main', 'dialog');
  await press(page, 'Ask the terminal');
  await shows(page, 'Confirm in the terminal', '.handoff');
  expect(await countDecisions(relay, 'rejected')).toBe(0);
});

test('revoking everything signs the tab out, and the pause stays until it is approved away', async ({
  page,
  relay,
  machine,
}) => {
  await enrol(page, machine, relay);
  await proposalFor(relay, await blockClaim(relay, 'api'));
  await press(page, 'Revoke everything');
  await shows(page, 'Nothing that is revoked comes back', 'dialog');
  expect((await relay.overview()).paused).toBe(false);
  await press(page, 'Revoke and pause');
  await shows(page, 'Everything was revoked', '.gate');
  expect((await relay.get('/relay/api/overview')).status).toBe(401);

  await press(page, 'Sign in with a passkey');
  await press(page, 'Lift the pause');
  await press(page, 'Approve A');
  await shows(page, 'Paused.', '.paused-banner');
  await press(page, 'Use passkey');
  await page.waitForSelector('.paused-banner', { hidden: true });
  const token = await relay.createToken(['read']);
  expect((await relay.get('/relay/api/overview', { token })).body).toMatchObject({ paused: false, actions: [] });
});
