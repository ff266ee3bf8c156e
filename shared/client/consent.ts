import { type PublicKeyCredentialRequestOptionsJSON, startAuthentication } from '@simplewebauthn/browser';
import type { ActionView } from '../api.ts';
import type { Intent } from '../approvals/action.ts';
import { type Consent, termsText } from '../approvals/proof.ts';
import { Refusal } from '../refusal.ts';
import { messageOf } from '../text.ts';
import type { Connection } from './connection.ts';

/** The digest is of what was shown, never the one that came with it. */
export async function consentTo(shown: ActionView, intent: Intent): Promise<Consent> {
  const hash = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(termsText(shown)));
  const digest = Array.from(new Uint8Array(hash), (byte) => byte.toString(16).padStart(2, '0')).join('');
  return { revision: shown.revision, digest, intent };
}

/** Has a passkey answer the challenge that the relay issues at `path`. */
export async function askPasskey({ json }: Connection, path: string, body: object) {
  const optionsJSON = await json<PublicKeyCredentialRequestOptionsJSON>(path, { body });
  return startAuthentication({ optionsJSON }).catch((error) => {
    throw new Refusal('BAD_PROOF', 'The passkey gave no answer.', messageOf(error));
  });
}

export async function approveWithPasskey(relay: Connection, shown: ActionView, intent: Intent): Promise<string> {
  const consent = await consentTo(shown, intent);
  const path = `actions/${shown.id}`;
  const assertion = await askPasskey(relay, `${path}/challenge`, consent);
  return (await relay.json<{ message: string }>(`${path}/assertion`, { body: { ...consent, assertion } })).message;
}
