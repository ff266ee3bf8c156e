import { randomBytes } from 'node:crypto';
import * as webauthn from '@simplewebauthn/server';
import * as z from 'zod';
import { SIGN_IN } from '../../shared/approvals/proof.ts';
import { EXTENSION_ORIGIN } from '../../shared/extension.ts';
import { parse } from '../../shared/parse.ts';
import { Refusal } from '../../shared/refusal.ts';
import { messageOf } from '../../shared/text.ts';
import { MINUTE } from '../../shared/time.ts';
import type { Core } from '../store/core.ts';
import type { Passkey, Registry } from './registry.ts';

const CHALLENGE_LIFETIME = 3 * MINUTE;
const MOST_CHALLENGES = 200;
const HINT = "Send the browser's answer as JSON.";

const credential = <Shape extends z.ZodRawShape>(response: Shape) =>
  z.object({
    id: z.string(),
    rawId: z.string(),
    type: z.literal('public-key'),
    clientExtensionResults: z.object({}).default({}),
    response: z.object({ clientDataJSON: z.string(), ...response }),
  });
const assertionSchema = credential({ authenticatorData: z.string(), signature: z.string() });
const registrationSchema = credential({ attestationObject: z.string() });

export type Passkeys = ReturnType<typeof createPasskeys>;

/** WebAuthn, always with user verification. `site` is the origin that the request was addressed to. */
export function createPasskeys(registry: Registry, core: Core) {
  const challenges = new Map<string, { purpose: string; expires: number }>();
  const known = registry.passkeysAt;
  const descriptors = (site: URL) => known(site).map(({ credential_id }) => ({ id: credential_id }));

  function issue(purpose: string): Uint8Array<ArrayBuffer> {
    const challenge = randomBytes(32);
    challenges.set(challenge.toString('base64url'), { purpose, expires: Date.now() + CHALLENGE_LIFETIME });
    // Anyone can ask for a sign-in challenge, so a flood of those must push out only its own kind.
    const alike = [...challenges].filter(([, issued]) => (issued.purpose === SIGN_IN) === (purpose === SIGN_IN));
    for (const [oldest] of alike.slice(0, -MOST_CHALLENGES)) challenges.delete(oldest);
    return new Uint8Array(challenge);
  }

  /** A challenge answers once, and only for what it was issued for. */
  function expectations(purpose: string, site: URL) {
    function expectedChallenge(challenge: string): boolean {
      const issued = challenges.get(challenge);
      challenges.delete(challenge);
      return issued?.purpose === purpose && issued.expires > Date.now();
    }
    const expectedOrigin = [site.origin, EXTENSION_ORIGIN];
    return { expectedChallenge, expectedOrigin, expectedRPID: site.hostname, requireUserVerification: true };
  }

  function refuse(cause: unknown): never {
    throw new Refusal('BAD_PROOF', `The passkey was not accepted: ${messageOf(cause)}.`, 'Try again.');
  }

  return {
    async assertionOptions(purpose: string, site: URL) {
      if (!known(site).length)
        throw new Refusal('PASSKEY_REQUIRED', 'No passkey is enrolled.', 'Add one in the console.');
      const options = { rpID: site.hostname, challenge: issue(purpose), allowCredentials: descriptors(site) };
      return webauthn.generateAuthenticationOptions({ ...options, userVerification: 'required' });
    },

    async verifyAssertion(purpose: string, site: URL, answer: unknown): Promise<Passkey> {
      const response = parse(assertionSchema, answer, HINT);
      const passkey =
        known(site).find(({ credential_id }) => credential_id === response.id) ?? refuse('it is not enrolled');
      const { credential_id: id, public_key, counter } = passkey;
      const stored = { id, counter, publicKey: new Uint8Array(Buffer.from(public_key, 'base64url')) };
      const { verified, authenticationInfo } = await webauthn
        .verifyAuthenticationResponse({ response, credential: stored, ...expectations(purpose, site) })
        .catch(refuse);
      if (!verified) refuse('the signature is wrong');
      // `find` throws if it was removed meanwhile.
      await core.journal.transact(() =>
        registry.put({ ...passkey, name: registry.find(passkey.id).name, counter: authenticationInfo.newCounter }),
      );
      return passkey;
    },

    registrationOptions: (site: URL) =>
      webauthn.generateRegistrationOptions({
        rpName: 'Bridgedeck',
        rpID: site.hostname,
        userName: 'Bridgedeck',
        challenge: issue('register'),
        excludeCredentials: descriptors(site),
        authenticatorSelection: { residentKey: 'preferred', userVerification: 'required' },
      }),

    async verifyRegistration(site: URL, answer: unknown) {
      const response = parse(registrationSchema, answer, HINT);
      const { registrationInfo } = await webauthn
        .verifyRegistrationResponse({ response, ...expectations('register', site) })
        .catch(refuse);
      const { id, publicKey, counter } = registrationInfo?.credential ?? refuse('it could not be verified');
      return {
        credential_id: id,
        public_key: Buffer.from(publicKey).toString('base64url'),
        counter,
        rp_id: site.hostname,
      };
    },
  };
}
