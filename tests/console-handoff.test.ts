import { expect } from 'vitest';
import { callPageTool } from '../scripts/lib/browser.ts';
import { blockClaim, test } from './console/fixture.ts';
import { confirmInTerminal, press, shows, textOf, visit, visitSession } from './console/page.ts';
import { Transcript } from './console/transcript.ts';
import { BRIDGEDECK } from './rig/machine.ts';
import { startTmux } from './rig/tmux.ts';

test('a click only asks, and a yes in the terminal leads on to a resume', async ({ page, machine }) => {
  const transcript = new Transcript(machine).prompt('Fix the build').answer('claude-opus-5-6', 'Looking');
  await shows(page, 'Nothing needs you');
  transcript.overload();
  await shows(page, 'Continue app on claude-sonnet-5-6', '.urgent');
  await page.locator('.urgent > a').click();
  await page.waitForSelector('.handoff');

  await page.setViewport({ width: 1280, height: 600 });
  await page.keyboard.press('a');
  await shows(page, 'Confirm in the terminal');
  await expect
    .poll(() => page.$eval('.handoff .notice', (notice) => notice.getBoundingClientRect().bottom))
    .toBeLessThan(600);
  expect(await callPageTool(page, 'get_handoff')).toMatchObject({ handoff: { status: 'pending_approval' } });
  await confirmInTerminal(page, machine);

  await press(page, 'Continue');
  await press(page, 'Resume in a new terminal');
  expect(await shows(page, 'No terminal could be opened', '.handoff')).toContain(`--resume ${transcript.id}`);
  expect(await textOf(page, '[aria-current="step"]')).toContain('Executed');

  transcript.answer('claude-sonnet-5-6', 'Fixed');
  await shows(page, 'Verified', '[aria-current="step"]');
});

test("an edit voids the approval, and a browser agent's calls can be inspected", async ({ page, relay, machine }) => {
  await visitSession(page, await blockClaim(relay, 'api'));
  await press(page, 'Approve A');
  await confirmInTerminal(page, machine);
  const approved = await callPageTool<{ handoff: { id: string }; approval_token: string }>(page, 'get_handoff');

  await press(page, 'Use small as the target');
  await shows(page, 'Revision 2', '.handoff');
  const stale = { handoff_id: approved.handoff.id, approval_token: approved.approval_token };
  expect(await callPageTool(page, 'execute_handoff', stale)).toMatchObject({ error: { code: 'STALE_APPROVAL' } });

  await visit(page, '#/activity');
  await shows(page, 'execute_handoff', '.entry');
  await page.click('.entry summary');
  const inspected = await shows(page, '"code": "STALE_APPROVAL"', '.entry-detail');
  expect(inspected).toContain(`"handoff_id": "${stale.handoff_id}"`);
  expect(inspected).not.toContain(stale.approval_token);

  await visit(page, '#/replay');
  expect(await shows(page, 'Proposed', '.entry')).toMatch(/Execution refused.*Edited.*Approved.*Proposed/s);
});

test('typing a note survives events and fires no shortcut; R rejects only outside a field', async ({ page, relay }) => {
  await visitSession(page, await blockClaim(relay, 'api'));
  await page.locator('textarea').click();
  await page.keyboard.type('Are migrations ');
  await callPageTool(page, 'prepare_handoff', { target: 'small', reason: 'It is cheaper' });
  await shows(page, 'It is cheaper', '.handoff');
  await page.keyboard.type('ready?');
  await press(page, 'Save note');
  await shows(page, 'Are migrations ready?', '.handoff .facts');
  expect(await callPageTool(page, 'get_handoff')).toMatchObject({
    handoff: { status: 'pending_approval', approval_requested: null, note: 'Are migrations ready?', revision: 2 },
  });

  await page.keyboard.press('r');
  await shows(page, 'Rejected', '.handoff');
  await press(page, 'Propose again');
  await shows(page, 'Pending approval', '.handoff');
});

test('a move from a flat rate to a metered route says that it needs a passkey', async ({ page, relay }) => {
  const models = ['big', 'mid', { id: 'paid', provider: 'other', billing: 'metered' }];
  await visitSession(page, await blockClaim(relay, 'api', {}, { billing: 'flat', models }));
  await page.locator('select').fill('paid');
  await shows(page, 'This needs a passkey', '.handoff');
  expect(await page.$eval('[aria-keyshortcuts="A"]', (button) => button.ariaDisabled)).toBe('true');
});

test('someone who leaves right after pressing Approve is not pulled back by the answer', async ({ page, relay }) => {
  await blockClaim(relay, 'api');
  const button = await page.waitForSelector('.urgent .primary');
  const answered = page.waitForResponse((response) => response.url().endsWith('/request'));
  await button?.evaluate((approve) => {
    approve.click();
    location.hash = '#/limits';
  });
  await (await answered).json();
  await blockClaim(relay, 'later');
  await shows(page, 'later', '.rail');
  expect(page.url()).toMatch(/#\/limits$/);
});

test('an attached terminal is asked again after a no, and one yes executes', async ({ page, relay, machine }) => {
  await blockClaim(relay, 'api');
  await press(page, 'Approve and resume');
  await shows(page, 'None is attached', '.handoff');
  const terminal = await (await startTmux(machine)).open(BRIDGEDECK);
  await shows(page, 'The relay is asking there', '.handoff');
  await terminal.shows('[y/N]');
  await terminal.press('n', 'Enter');
  await terminal.shows('Left open');

  await press(page, 'Approve and resume');
  await terminal.shows(/Left open.*\[y\/N\]/s);
  await terminal.press('y', 'Enter');
  await shows(page, 'fetches its handoff', '.handoff');

  await press(page, 'Cancel handoff');
  await shows(page, 'Rejected', '.handoff');
});
