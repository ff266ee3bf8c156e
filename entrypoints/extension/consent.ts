import { bufferToBase64URLString } from '@simplewebauthn/browser';
import type { ActionView } from '../../shared/api.ts';
import type { Intent } from '../../shared/approvals/action.ts';
import { consentText } from '../../shared/approvals/proof.ts';
import { approveWithPasskey, consentTo } from '../../shared/client/consent.ts';
import { type Link, relayOf } from './link.ts';

/** Proves a yes to `shown`, with the paired key or, for tier 2, a passkey. Gives the relay's account of what followed. */
export async function approve(paired: Link, shown: ActionView, intent: Intent): Promise<string> {
  const relay = relayOf(paired);
  if (shown.tier === 2) return approveWithPasskey(relay, shown, intent);
  const consent = await consentTo(shown, intent);
  const signed = await crypto.subtle.sign(
    'Ed25519',
    paired.key,
    new TextEncoder().encode(consentText(shown.id, consent)),
  );
  const body = { ...consent, signature: bufferToBase64URLString(signed) };
  return (await relay.json<{ message: string }>(`actions/${shown.id}/signature`, { body })).message;
}
