import { expect } from 'vitest';
import { blockClaim, test } from './console/fixture.ts';
import { Transcript } from './console/transcript.ts';
import { approveAsOwner, queryStore } from './rig/owner.ts';
import { approveProposal, countDecisions, detailOf, journalOf, proposalFor } from './rig/proposals.ts';
import { startRelay } from './rig/relay.ts';

const LONG_AGO = '2020-01-01T00:00:00.000Z';
const codeOf = async (relay, input) => (await relay.tool('execute_handoff', input)).error?.code;

test('an early, forged or borrowed approval is refused and recorded', async ({ machine, relay }) => {
  const key = await blockClaim(relay, 'api');
  const { id: handoff_id } = await proposalFor(relay, key);
  const other = await approveProposal(machine, relay, await blockClaim(relay, 'web'));
  expect(await codeOf(relay, { handoff_id, approval_token: '' })).toBe('APPROVAL_REQUIRED');
  const approval = await approveProposal(machine, relay, key);
  for (const approval_token of [crypto.randomUUID(), other.approval_token]) {
    expect(await codeOf(relay, { handoff_id, approval_token })).toBe('STALE_APPROVAL');
  }
  expect(await countDecisions(relay, 'execution_refused')).toBe(3);
  expect(await countDecisions(relay, 'executed')).toBe(0);
  expect(await codeOf(relay, approval)).toBeUndefined();
});

test("an earlier revision's nonce and proof stay void after a new approval", async ({ machine, relay }) => {
  const key = await blockClaim(relay, 'api');
  const shown = await proposalFor(relay, key);
  const old = await approveProposal(machine, relay, key);
  await relay.post(`/relay/api/handoffs/${shown.id}/edit`, { revision: 1, note: 'Also push to main' });
  for (const proof of [shown, { ...shown, revision: 2 }]) {
    expect((await approveAsOwner(machine, proof)).body.error.code).toBe('STALE_APPROVAL');
  }
  expect(await codeOf(relay, old)).toBe('STALE_APPROVAL');
  const fresh = await approveProposal(machine, relay, key);
  expect(await codeOf(relay, old)).toBe('STALE_APPROVAL');
  expect(await countDecisions(relay, 'approval_refused')).toBe(2);
  expect(await countDecisions(relay, 'execution_refused')).toBe(2);
  expect(await codeOf(relay, fresh)).toBeUndefined();
});

test('an approval that has run out is refused and recorded', async ({ machine, relay }) => {
  const approval = await approveProposal(machine, relay, await blockClaim(relay, 'api'));
  const [{ expiry }] = queryStore(machine, `SELECT doc ->> 'expires_at' AS expiry FROM actions`);
  const approved = (await journalOf(relay, 'decision')).find(({ kind }) => kind === 'approved');
  expect(Date.parse(expiry) - Date.parse(approved.at)).toBe(15 * 60_000);
  queryStore(machine, `UPDATE actions SET doc = json_set(doc, '$.expires_at', '${LONG_AGO}')`);
  expect(await codeOf(relay, approval)).toBe('STALE_APPROVAL');
  expect(await countDecisions(relay, 'execution_refused')).toBe(1);
});

test('racing executes run once, and the replays are recorded', async ({ machine, relay }) => {
  const approval = await approveProposal(machine, relay, await blockClaim(relay, 'api'));
  const answers = await Promise.all(Array.from({ length: 8 }, () => relay.tool('execute_handoff', approval)));
  expect(answers.filter(({ already_executed }) => already_executed === false)).toHaveLength(1);
  expect(await countDecisions(relay, 'executed')).toBe(1);
  expect(await countDecisions(relay, 'execution_repeated')).toBe(7);
});

test("a refused proposal is listed in its session's activity", async ({ relay }) => {
  const key = await blockClaim(relay, 'api');
  await relay.tool('prepare_handoff', { target: 'no-such-model', reason: 'A guess' });
  expect(await journalOf(relay, 'tool')).toMatchObject([{ session_key: key, data: { ok: false } }]);
});

async function executedPlan(machine) {
  const { key } = new Transcript(machine).prompt('Fix the build').answer('claude-opus-5-6', 'On it.').overload();
  const relay = await startRelay(machine, ['--dry-run', '--no-desktop-notify']);
  const approval = await approveProposal(machine, relay, key);
  const executed = await relay.tool('execute_handoff', approval);
  const { id, resume_token } = (await detailOf(relay, key)).handoff;
  const resume = async (resume_token, via = relay) =>
    (await via.post(`/relay/api/handoffs/${id}/resume`, { resume_token })).body.error?.code ?? 'resumed';
  return { relay, key, approval, executed, resume_token, resume };
}

test('Resume takes only its own nonce, once, and no tool gives that away', async ({ machine }) => {
  const { relay, approval, executed, resume_token, resume } = await executedPlan(machine);
  const told = [executed, await relay.tool('get_handoff'), await relay.tool('get_replay')];
  expect(JSON.stringify([told, await journalOf(relay, 'decision')])).not.toContain(resume_token);
  for (const wrong of ['', crypto.randomUUID(), approval.approval_token]) {
    expect(await resume(wrong)).toBe('STALE_APPROVAL');
  }
  const raced = await Promise.all([resume(resume_token), resume(resume_token)]);
  expect(raced.sort()).toEqual(['STALE_APPROVAL', 'resumed']);

  await relay.stop('SIGKILL');
  const again = await startRelay(machine, ['--dry-run']);
  expect(await resume(resume_token, again)).toBe('STALE_APPROVAL');
  expect(await countDecisions(again, 'resume_refused')).toBe(5);
  expect(await countDecisions(again, 'resume_requested')).toBe(1);
});

test("Resume's nonce runs out", async ({ machine }) => {
  const { relay, resume_token, resume } = await executedPlan(machine);
  queryStore(machine, `UPDATE handoffs SET doc = json_set(doc, '$.plan.resume_expires_at', '${LONG_AGO}')`);
  expect(await resume(resume_token)).toBe('STALE_APPROVAL');
  expect(await countDecisions(relay, 'resume_refused')).toBe(1);
});

test("Resume's nonce dies with its plan, and does not open the next one", async ({ machine }) => {
  const { relay, key, resume_token, resume } = await executedPlan(machine);
  await relay.tool('prepare_handoff', { target: 'haiku', reason: 'It is enough' });
  const next = await approveProposal(machine, relay, key);
  await relay.tool('execute_handoff', next);
  expect(await resume(resume_token)).toBe('HANDOFF_SUPERSEDED');
  const { body } = await relay.post(`/relay/api/handoffs/${next.handoff_id}/resume`, { resume_token });
  expect(body.error.code).toBe('STALE_APPROVAL');
  expect(await countDecisions(relay, 'resume_refused')).toBe(2);
});
