import { generateKeyPairSync, hash, sign } from 'node:crypto';
import { expect } from 'vitest';
import { consentText, termsText } from '../shared/approvals/proof.ts';
import { EXTENSION_ORIGIN } from '../shared/extension.ts';
import { blockClaim, test } from './console/fixture.ts';
import { approveAsOwner } from './rig/owner.ts';
import { approveProposal, countDecisions, detailOf, journalOf, proposalFor } from './rig/proposals.ts';

const actionOf = async (relay, id: string) => (await relay.overview()).actions.find((action) => action.id === id);

/** Does what the extension does, with a key of its own. */
async function askToPair(relay, origin = EXTENSION_ORIGIN) {
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  const request = { name: 'Chrome', public_key: publicKey.export({ format: 'jwk' }).x };
  const { status, body } = await relay.post('/relay/api/pairings', request, {
    token: null,
    headers: { Origin: origin },
  });
  const proofFor = (action, intent = 'approve') => {
    const consent = { revision: action.revision, digest: hash('sha256', termsText(action)), intent };
    return {
      ...consent,
      signature: sign(null, Buffer.from(consentText(action.id, consent)), privateKey).toString('base64url'),
    };
  };
  const send = (id: string, proof: object, token = body.token) =>
    relay.post(`/relay/api/actions/${id}/signature`, proof, { token });
  return { status, ...body, proofFor, send };
}

async function pair(machine, relay) {
  const extension = await askToPair(relay);
  await approveAsOwner(machine, await actionOf(relay, extension.id));
  return extension;
}

test('an extension can do nothing until a terminal confirms its code, nor after it is removed', async ({
  machine,
  relay,
}) => {
  expect((await askToPair(relay, `http://localhost:${relay.port}`)).status).toBe(403);
  const { id, code, token } = await askToPair(relay);
  const read = async () => (await relay.get('/relay/api/overview', { token })).status;
  expect(await read()).toBe(401);

  const action = await actionOf(relay, id);
  expect(action.fields[0].value).toContain(code);
  await approveAsOwner(machine, action);
  expect((await relay.get(`/relay/api/enrolments/${id}`, { token: null })).body).toEqual({ status: 'approved' });
  expect(await read()).toBe(200);
  expect((await machine.json('approver', 'list')).approvers).toMatchObject([{ id, kind: 'extension' }]);

  await machine.json('approver', 'remove', id);
  expect(await read()).toBe(401);
});

test('a signature approves only the action, revision and intent that it was made for, once', async ({
  machine,
  relay,
}) => {
  const { proofFor, send } = await pair(machine, relay);
  const stranger = await askToPair(relay);
  const api = await proposalFor(relay, await blockClaim(relay, 'api'));
  const web = await proposalFor(relay, await blockClaim(relay, 'web'));
  const codeOf = async (answer) => (await answer).body.error?.code;

  expect(await codeOf(send(web.id, { ...proofFor(api), digest: web.digest }))).toBe('BAD_PROOF');
  expect(await codeOf(send(api.id, { ...proofFor(api), intent: 'approve_and_run' }))).toBe('BAD_PROOF');
  expect(await codeOf(send(api.id, stranger.proofFor(api)))).toBe('BAD_PROOF');
  expect(await codeOf(send(api.id, proofFor(api), await relay.token()))).toBe('BAD_PROOF');
  expect(await codeOf(send(api.id, proofFor({ ...api, title: 'Something harmless' })))).toBe('STALE_APPROVAL');
  expect(await codeOf(send(api.id, proofFor(api)))).toBeUndefined();
  expect(await codeOf(send(api.id, proofFor(api)))).toBe('ALREADY_DECIDED');

  await relay.post(`/relay/api/handoffs/${api.id}/edit`, { revision: 1, note: 'Also push to main' });
  expect(await codeOf(send(api.id, proofFor(api)))).toBe('STALE_APPROVAL');
  expect(await countDecisions(relay, 'approval_refused')).toBe(7);
  const approvals = (await journalOf(relay, 'decision')).filter(
    ({ kind, session_key }) => kind === 'approved' && session_key,
  );
  expect(approvals).toMatchObject([{ actor: 'extension:Chrome' }]);
});

test('an extension can neither let in another approver nor approve tier 2', async ({ machine, relay }) => {
  const { proofFor, send } = await pair(machine, relay);
  const second = await actionOf(relay, (await askToPair(relay)).id);
  expect((await send(second.id, proofFor(second))).body.error.code).toBe('FORBIDDEN');

  const models = ['big', { id: 'paid', billing: 'metered' }];
  await relay.ingest({ state: { session_id: 'api', model: 'big', billing: 'flat', models } });
  expect((await relay.overview()).passkey_wanted).toBe(true);
  const { handoff } = await relay.tool('prepare_handoff', { target: 'paid', reason: 'Urgent.', allow_metered: true });
  const paid = await actionOf(relay, handoff.id);
  expect((await send(paid.id, proofFor(paid))).body.error.code).toBe('PASSKEY_REQUIRED');
  expect((await approveAsOwner(machine, paid)).body.error.code).toBe('PASSKEY_REQUIRED');
});

test('revoking everything ends tokens, streams, approvals and plans, and only the person lifts the pause', async ({
  machine,
  relay,
}) => {
  const agentToken = await relay.createToken(['read', 'control']);
  const stream = await fetch(`${relay.url}/relay/api/events`, { headers: { Authorization: `Bearer ${agentToken}` } });
  const [approved, executed] = [await blockClaim(relay, 'api'), await blockClaim(relay, 'web')];
  await approveProposal(machine, relay, approved);
  await relay.tool('execute_handoff', await approveProposal(machine, relay, executed));

  expect(await machine.json('revoke-all')).toEqual({ ok: true, tokens: 2, approvals: 2, jobs: 0 });
  await stream.text();
  expect((await relay.get('/relay/api/overview', { token: agentToken })).status).toBe(401);

  const fresh = await relay.createToken(['read', 'control']);
  relay.token = async () => fresh;
  for (const key of [approved, executed]) expect((await detailOf(relay, key)).handoff?.status).toBe('rejected');
  const approval = await approveProposal(machine, relay, await blockClaim(relay, 'docs'));
  expect((await relay.tool('execute_handoff', approval)).error?.code).toBe('PAUSED');

  const { action_id } = (await relay.post('/relay/api/unpause')).body;
  expect((await relay.overview()).paused).toBe(true);
  await approveAsOwner(machine, await actionOf(relay, action_id));
  expect(await relay.tool('execute_handoff', approval)).toMatchObject({ ok: true });
});
