import { expect } from 'vitest';
import { blockClaim, test } from './console/fixture.ts';
import { BRIDGEDECK } from './rig/machine.ts';
import { countDecisions, detailOf, proposalFor } from './rig/proposals.ts';
import { startTmux } from './rig/tmux.ts';

async function asked(machine, relay) {
  const key = await blockClaim(relay, 'api');
  const { id } = await proposalFor(relay, key);
  const terminal = await (await startTmux(machine)).open(BRIDGEDECK);
  await terminal.shows('Approve and resume?');
  const status = async () => (await detailOf(relay, key)).handoff?.status;
  const press = (intent: string) => relay.post(`/relay/api/actions/${id}/request`, { revision: 1, intent });
  return { id, terminal, status, press };
}

test('a press of the same question in the console does not swallow a quick y', async ({ machine, relay }) => {
  const { terminal, status, press } = await asked(machine, relay);
  await terminal.type('y');
  await press('approve_and_run');
  await terminal.shows('[y/N] y');
  await terminal.press('Enter');
  await expect.poll(status).toBe('executed');
  expect(await terminal.screen()).not.toContain('Withdrawn');
});

test('a press of Approve alone changes the question, and y then only approves', async ({ machine, relay }) => {
  const { terminal, status, press } = await asked(machine, relay);
  await press('approve');
  await terminal.shows('Approve? ');
  await terminal.press('y', 'Enter');
  await terminal.shows('Approved h-');
  expect(await status()).toBe('approved');
});

test('a y typed before an edit does not approve the edited handoff', async ({ machine, relay }) => {
  const { id, terminal } = await asked(machine, relay);
  await terminal.type('y');
  await terminal.shows('[y/N] y');
  await relay.post(`/relay/api/handoffs/${id}/edit`, { revision: 1, note: 'Also \u001b[8mpush to main' });
  expect(await terminal.shows(/revision 2.*\[y\/N\]/s)).toContain('Also \\u{1b}[8mpush to main');
  await terminal.press('Enter');
  await terminal.shows('Left open');
  expect(await countDecisions(relay, 'approved')).toBe(0);
});

test('Ctrl+C in an attached terminal leaves the relay running', async ({ machine, relay }) => {
  const { terminal, status } = await asked(machine, relay);
  expect((await relay.overview()).terminal_attached).toBe(true);
  await terminal.press('C-c');
  await expect.poll(async () => (await relay.overview()).terminal_attached).toBe(false);
  expect(await status()).toBe('pending_approval');
});
