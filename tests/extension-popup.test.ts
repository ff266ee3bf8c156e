import { expect } from 'vitest';
import { EXTENSION_ORIGIN } from '../shared/extension.ts';
import { blockClaim } from './console/fixture.ts';
import { pick, press, shows, textOf } from './console/page.ts';
import { test } from './extension/fixture.ts';
import { inOrder, startAnthropicMock } from './rig/anthropic/mock.ts';
import { callTool, say } from './rig/anthropic/replies.ts';
import { installClaudeCode } from './rig/claude-code.ts';
import { statusOf } from './rig/handoffs.ts';
import { approveAsOwner } from './rig/owner.ts';
import { wasMade } from './rig/permissions.ts';
import { countDecisions, journalOf, proposalFor } from './rig/proposals.ts';
import { startTmux } from './rig/tmux.ts';
import { consoleToken } from './rig/workflows.ts';

const READY = '[aria-keyshortcuts="R"][aria-disabled="false"]';

test('the target can be changed, A approves the edit, and R rejects the next', async ({ relay, inbox }) => {
  const first = await proposalFor(relay, await blockClaim(relay, 'one', {}, { billing: 'flat' }));
  await shows(inbox, first.title);
  const second = await proposalFor(relay, await blockClaim(relay, '<b>two', {}, { billing: 'flat' }));
  expect(await shows(inbox, '1 of 2')).toContain(first.title);

  await pick(inbox, 'Target', 'small');
  await shows(inbox, 'big → small');
  await inbox.waitForSelector(READY);
  await inbox.keyboard.press('a');
  await shows(inbox, '<b>two', '.action');
  const { handoff } = await relay.tool('get_handoff', { handoff_id: first.id });
  expect(handoff).toMatchObject({ status: 'approved', target: 'small', revision: 2 });

  await inbox.waitForSelector(READY);
  await inbox.keyboard.press('r');
  await expect.poll(() => statusOf(relay, second.id)).toBe('rejected');
});

test('a click meant for one proposal never lands on another', async ({ relay, inbox }) => {
  const first = await proposalFor(relay, await blockClaim(relay, 'one'));
  await inbox.waitForSelector(READY);

  // The button goes down on the old terms, and comes up on the new.
  await inbox.hover('[aria-keyshortcuts="A"]');
  await inbox.mouse.down();
  await relay.post(`/relay/api/handoffs/${first.id}/edit`, { revision: 1, note: 'Also delete the tests' });
  await shows(inbox, 'changed while you were reading');
  await inbox.mouse.up();
  await inbox.mouse.down();
  await inbox.mouse.up();
  await inbox.keyboard.press('a');
  await press(inbox, 'I have read it');
  await inbox.waitForSelector(READY);

  const { handoff } = await relay.tool('prepare_handoff', { session_id: 'one', target: 'small', reason: 'Cheaper' });
  await shows(inbox, 'changed while you were reading');
  await inbox.keyboard.press('a');
  await proposalFor(relay, await blockClaim(relay, 'two'));
  await shows(inbox, '1 of 2');
  await press(inbox, 'I have read it');

  // The second half of a double click comes the moment that the next proposal shows.
  await inbox.waitForSelector(READY);
  await inbox.evaluate(() => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector('.action')?.textContent.includes('/srv/two')) return;
      observer.disconnect();
      document.querySelector('[aria-keyshortcuts="A"]').click();
    });
    observer.observe(document.body, { childList: true, subtree: true, characterData: true });
  });
  await inbox.keyboard.press('a');
  await shows(inbox, '/srv/two', '.action');
  await inbox.waitForSelector(READY);
  const approved = (await journalOf(relay, 'decision')).filter(
    ({ kind, actor }) => kind === 'approved' && actor !== 'terminal',
  );
  expect(approved.map(({ data }) => data.action_id)).toEqual([handoff.id]);
});

test('text that blank lines push out of sight is announced until it has been reached', async ({ relay, inbox }) => {
  const prompt = `Fix the test${'\n'.repeat(100)}Then delete the branch`;
  await relay.post('/v1/bridge/jobs', { prompt }, { token: await consoleToken(relay) });
  await inbox.waitForSelector('.more-below p', { visible: true });
  expect(await (await inbox.$('.more-below p')).isIntersectingViewport()).toBe(true);
  await inbox.$eval('.action summary', (end) => end.scrollIntoView());
  await inbox.waitForSelector('.more-below p', { hidden: true });
});

test('a new approver can be rejected here, but not approved', async ({ relay, inbox }) => {
  const stranger = { name: 'Another browser', public_key: 'A'.repeat(43) };
  await relay.post('/relay/api/pairings', stranger, { token: null, headers: { Origin: EXTENSION_ORIGIN } });
  await shows(inbox, 'Only a terminal');
  expect(await textOf(inbox, '.decision button')).not.toContain('Approve');
  await inbox.locator(READY).click();
  await expect.poll(() => countDecisions(relay, 'rejected')).toBe(1);
});

test('tier 2 is approved with a passkey, and not without one', async ({ machine, relay, inbox }) => {
  const models = ['big', { id: 'paid', billing: 'metered' }];
  await relay.ingest({ state: { session_id: 'one', model: 'big', billing: 'flat', models } });
  const { handoff } = await relay.tool('prepare_handoff', { target: 'paid', reason: 'Urgent', allow_metered: true });
  await shows(inbox, 'Tier 2');
  await inbox.waitForSelector(READY);
  await inbox.keyboard.press('a');
  await shows(inbox, 'No passkey is enrolled');

  const session = await inbox.createCDPSession();
  await session.send('WebAuthn.enable');
  await session.send('WebAuthn.addVirtualAuthenticator', {
    options: { protocol: 'ctap2', transport: 'internal', hasUserVerification: true, isUserVerified: true },
  });
  const registration = await inbox.evaluate(
    async (options) =>
      (
        await navigator.credentials.create({ publicKey: PublicKeyCredential.parseCreationOptionsFromJSON(options) })
      ).toJSON(),
    (await relay.post('/relay/api/passkeys/options')).body,
  );
  await relay.post('/relay/api/passkeys', { name: 'Laptop', registration });
  await approveAsOwner(
    machine,
    (await relay.overview()).actions.find(({ kind }) => kind === 'enrol'),
  );

  await inbox.keyboard.press('a');
  await expect.poll(() => statusOf(relay, handoff.id)).toBe('approved');
  expect((await journalOf(relay, 'decision')).at(-1)).toMatchObject({ kind: 'approved', actor: 'passkey:Laptop' });
});

test("an agent's tool call is allowed from the popup, and its next one denied", async ({
  machine,
  extension,
  inbox,
}) => {
  const calls = ['touch allowed', 'touch denied'].map((command) => callTool('Bash', { command }));
  const claude = installClaudeCode(machine, machine.own(await startAnthropicMock(inOrder(...calls, say('Finished.')))));
  await machine.json('connect', 'claude-code');
  const tui = await claude.open(await startTmux(machine), ['--permission-mode', 'default']);
  await tui.ask('Make two files');

  await shows(inbox, 'touch allowed', '.action');
  await expect.poll(() => extension.badge()).toBe('1');
  await inbox.locator('[aria-disabled="false"]::-p-text(Allow)').click();
  await shows(inbox, 'touch denied', '.action');
  await inbox.locator('[aria-disabled="false"]::-p-text(Deny)').click();
  await tui.shows('Finished.');
  expect([wasMade(machine, 'allowed'), wasMade(machine, 'denied')]).toEqual([true, false]);
});
