import type { Page } from 'puppeteer';
import { expect } from 'vitest';
import type { ActionView } from '../shared/api.ts';
import { actionOfKind, enrol, plugIn } from './console/authenticator.ts';
import { blockClaim, test } from './console/fixture.ts';
import { approveAsOwner } from './rig/owner.ts';
import { detailOf, proposalFor } from './rig/proposals.ts';
import type { RelayClient } from './rig/relay.ts';

const consentTo = ({ revision, digest }: ActionView) => ({ revision, digest, intent: 'approve' });

/** What a script in the console's page can do: reach the authenticator, and call the relay with a token. */
async function scriptIn(page: Page, relay: RelayClient) {
  const token = await relay.token();

  function post(path: string, body: object = {}) {
    const init = { method: 'POST', headers: { Authorization: `Bearer ${token}` }, body: JSON.stringify(body) };
    return page.evaluate(async (path, init) => (await fetch(`/relay/api/${path}`, init)).json(), path, init);
  }
  async function ceremony(kind: 'get' | 'create', path: string, body: object = {}, override: object = {}) {
    const options = { ...(await post(path, body)), ...override };
    const answer = await page.evaluate(
      async (kind, options) =>
        JSON.stringify(
          await (kind === 'get'
            ? navigator.credentials.get({ publicKey: PublicKeyCredential.parseRequestOptionsFromJSON(options) })
            : navigator.credentials.create({ publicKey: PublicKeyCredential.parseCreationOptionsFromJSON(options) })),
        ),
      kind,
      options,
    );
    return JSON.parse(answer);
  }
  const codeOf = async (path: string, body?: object) => (await post(path, body)).error?.code;

  return {
    post,
    codeOf,
    ceremony,
    register: () => ceremony('create', 'passkeys/options', {}, { excludeCredentials: [] }),
    assertFor: (action: ActionView) => ceremony('get', `actions/${action.id}/challenge`, consentTo(action)),
    approve: (action: ActionView, assertion: unknown, intent = 'approve') =>
      codeOf(`actions/${action.id}/assertion`, { ...consentTo(action), intent, assertion }),
  };
}

test('an assertion answers once, for its own action, revision and intent', async ({ page, relay, machine }) => {
  await enrol(page, machine, relay);
  const { post, codeOf, ceremony, assertFor, approve } = await scriptIn(page, relay);
  const api = await proposalFor(relay, await blockClaim(relay, 'api'));
  const web = await proposalFor(relay, await blockClaim(relay, 'web'));

  expect(await approve(api, undefined)).toBe('INVALID_INPUT');
  expect(await approve(web, await assertFor(api))).toBe('BAD_PROOF');
  expect(await approve(api, await assertFor(api), 'approve_and_run')).toBe('BAD_PROOF');
  expect(await approve(api, await ceremony('get', 'sign-in/passkey-options'))).toBe('BAD_PROOF');
  expect(await codeOf('sign-in/passkey', { assertion: await assertFor(api) })).toBe('BAD_PROOF');

  const [early, alsoEarly] = [await assertFor(api), await assertFor(api)];
  await post(`handoffs/${api.id}/edit`, { revision: 1, note: 'Also push to main' });
  const edited = await proposalFor(relay, 'claim:api');
  expect(await approve(edited, early)).toBe('BAD_PROOF');
  expect(await approve(api, alsoEarly)).toBe('STALE_APPROVAL');

  const good = await assertFor(edited);
  expect(await approve(edited, good)).toBeUndefined();
  expect(await approve(edited, good)).toBe('BAD_PROOF');
  expect((await detailOf(relay, 'claim:web')).handoff?.status).toBe('pending_approval');

  const signIn = { assertion: await ceremony('get', 'sign-in/passkey-options') };
  expect(await codeOf('sign-in/passkey', signIn)).toBeUndefined();
  expect(await codeOf('sign-in/passkey', signIn)).toBe('BAD_PROOF');
});

test('a passkey that did not verify the user neither approves nor signs in', async ({ page, relay, machine }) => {
  await (await enrol(page, machine, relay)).skipVerification();
  const { post, ceremony, assertFor } = await scriptIn(page, relay);
  const action = await proposalFor(relay, await blockClaim(relay, 'api'));
  const refusal = { error: { code: 'BAD_PROOF', message: expect.stringMatching(/verif/i) } };

  const proof = { ...consentTo(action), assertion: await assertFor(action) };
  expect(await post(`actions/${action.id}/assertion`, proof)).toMatchObject(refusal);
  const assertion = await ceremony('get', 'sign-in/passkey-options');
  expect(await post('sign-in/passkey', { assertion })).toMatchObject(refusal);
});

test('sign-in challenges, which anyone can ask for, do not push out an approval', async ({ page, relay, machine }) => {
  await enrol(page, machine, relay);
  const { assertFor, approve } = await scriptIn(page, relay);
  const action = await proposalFor(relay, await blockClaim(relay, 'api'));
  const assertion = await assertFor(action);
  for (let count = 0; count < 201; count++) await relay.post('/relay/api/sign-in/passkey-options', {}, { token: null });
  expect(await approve(action, assertion)).toBeUndefined();
});

test("a page script's own authenticator gets nowhere without the terminal", async ({ page, relay, machine }) => {
  await plugIn(page);
  const { post, codeOf, ceremony, register, approve } = await scriptIn(page, relay);
  const action = await proposalFor(relay, await blockClaim(relay, 'api'));
  const own = await register();
  await post('passkeys', { name: 'Script', registration: own });
  const enrolment = await actionOfKind(relay, 'enrol');

  expect(await codeOf(`actions/${enrolment.id}/approve`, consentTo(enrolment))).toBe('FORBIDDEN');
  expect(await codeOf(`actions/${action.id}/challenge`, consentTo(action))).toBe('PASSKEY_REQUIRED');
  expect(await codeOf('sign-in/passkey-options')).toBe('PASSKEY_REQUIRED');

  // Now the person has one, so there are real challenges for the script's key to answer.
  const persons = await post('passkeys', { name: 'Laptop', registration: await register() });
  const asked = (await relay.overview()).actions.filter(({ id }) => id === persons.id);
  for (const each of asked) await approveAsOwner(machine, each);
  const withOwnKey = { allowCredentials: [{ type: 'public-key', id: own.id }] };
  for (const target of [action, enrolment]) {
    const assertion = await ceremony('get', `actions/${target.id}/challenge`, consentTo(target), withOwnKey);
    expect(await approve(target, assertion)).toBe('BAD_PROOF');
  }

  const further = { name: 'Script', registration: await register() };
  expect(await codeOf('passkeys', further)).toBe('PASSKEY_REQUIRED');
  const vouch = { credential_id: further.registration.id };
  const assertion = await ceremony('get', 'passkeys/vouch-options', vouch, withOwnKey);
  expect(await codeOf('passkeys', { ...further, assertion })).toBe('BAD_PROOF');

  // Neither the person's passkey nor, by now, even the terminal lets the waiting one in.
  const byPerson = await ceremony('get', `actions/${enrolment.id}/challenge`, consentTo(enrolment));
  expect(await approve(enrolment, byPerson)).toBe('FORBIDDEN');
  expect((await approveAsOwner(machine, enrolment)).body.error.code).toBe('PASSKEY_REQUIRED');
  expect((await relay.overview()).approvers).toMatchObject([{ name: 'Laptop' }]);
});
