import {
  type PublicKeyCredentialCreationOptionsJSON,
  type RegistrationResponseJSON,
  startRegistration,
} from '@simplewebauthn/browser';
import type { Enrolment } from '../../../shared/api.ts';
import { askPasskey } from '../../../shared/client/consent.ts';
import { Refusal } from '../../../shared/refusal.ts';
import { messageOf } from '../../../shared/text.ts';
import { relay } from './client.ts';

/** One that the browser has made, and the relay does not know yet. */
export interface NewPasskey {
  name: string;
  registration: RegistrationResponseJSON;
}

export async function createPasskey(name: string): Promise<NewPasskey> {
  const optionsJSON = await relay.json<PublicKeyCredentialCreationOptionsJSON>('passkeys/options', { body: {} });
  const registration = await startRegistration({ optionsJSON }).catch((error) => {
    const isKnown = error instanceof Error && error.name === 'InvalidStateError';
    const hint = isKnown ? 'That device already holds one for this relay. Use another.' : messageOf(error);
    throw new Refusal('BAD_PROOF', 'No passkey was made.', hint);
  });
  return { name, registration };
}

export function enrolFirst(passkey: NewPasskey): Promise<Enrolment> {
  return relay.json('passkeys', { body: passkey });
}

export async function enrolFurther(passkey: NewPasskey): Promise<Enrolment> {
  const assertion = await askPasskey(relay, 'passkeys/vouch-options', { credential_id: passkey.registration.id });
  return relay.json('passkeys', { body: { ...passkey, assertion } });
}

export async function tokenByPasskey(): Promise<string> {
  const assertion = await askPasskey(relay, 'sign-in/passkey-options', {});
  return (await relay.json<{ token: string }>('sign-in/passkey', { body: { assertion } })).token;
}
