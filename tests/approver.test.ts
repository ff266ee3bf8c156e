import { expect } from 'vitest';
import { blockClaim, test } from './console/fixture.ts';
import { BRIDGEDECK } from './rig/machine.ts';
import { outputOf } from './rig/process.ts';
import { countDecisions, detailOf, proposalFor } from './rig/proposals.ts';
import { RelayClient, SIGNED_IN_LINK } from './rig/relay.ts';
import { startTmux } from './rig/tmux.ts';
import { startWebhookReceiver } from './rig/webhook-receiver.ts';

async function asked(machine, relay) {
  const key = await blockClaim(relay, 'api', {}, { task: 'Add paging' });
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
  await relay.post(`/relay/api/handoffs/${id}/edit`, { revision: 1, note: 'Also \u202epush to main' });
  expect(await terminal.shows(/revision 2.*\[y\/N\]/s)).toContain('Also \\u{202e}push to main');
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

test('the question names the task, and news waits until it is answered', async ({ machine, relay }) => {
  const { terminal } = await asked(machine, relay);
  await blockClaim(relay, 'docs', { failure: 'server_error' }, { cwd: '/srv/docs', model: 'alone', models: ['alone'] });
  await terminal.press('r');
  expect(await terminal.shows('[y/N] r')).toMatch(/Working on +│ Add paging/);
  await terminal.press('Enter');
  await terminal.shows(/Rejected h-\w+\.\s+\d\d:\d\d docs: Blocked/);
});

test('a second session on the same limit turns the open question into one for both', async ({ machine, relay }) => {
  const models = [{ id: 'big' }, { id: 'other', provider: 'elsewhere', billing: 'flat' }];
  const limit = (id: string) => blockClaim(relay, id, { failure: 'rate_limit' }, { models, task: `Task ${id}` });
  await limit('one');
  const terminal = await (await startTmux(machine)).open(BRIDGEDECK);
  await terminal.shows('Approve and resume?');
  await limit('two');
  await terminal.shows(/Withdrawn.*Continue 2 sessions.*…one: Task one.*…two: Task two.*\[y\/N\]/s);
  expect(outputOf(await machine.bridgedeck('status')).match(/ approve \S/g)).toEqual([' approve g']);
});

test("a warning of the relay's leaves the question, and what was typed, on the last line", async ({ machine }) => {
  await using receiver = await startWebhookReceiver({ status: 200 }, { status: 404 });
  const flags = ['--port', '0', '--no-desktop-notify', '--notify', receiver.url];
  const terminal = await (await startTmux(machine)).open([...BRIDGEDECK, ...flags]);
  const relay = new RelayClient(machine, Number(SIGNED_IN_LINK.exec(await terminal.shows(SIGNED_IN_LINK))?.[1]));
  await blockClaim(relay, 'api');
  await terminal.shows('[y/N]');
  await terminal.type('r');
  await expect.poll(() => receiver.deliveries.length).toBe(1);
  await machine.json('ask', 'Which database?');
  await terminal.shows(/^bridgedeck: .*404.*\nApprove and resume\?.*\[y\/N\] r/m);
});
