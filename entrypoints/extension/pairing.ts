import { bufferToBase64URLString } from '@simplewebauthn/browser';
import pRetry from 'p-retry';
import type { Pairing } from '../../shared/api.ts';
import { PATIENTLY } from '../../shared/client/follow.ts';
import { type Link, link, relayAt, relayOf, type Stage, saveLink } from './link.ts';

function browserName(): string {
  const system = /Windows|Mac|CrOS|Linux/.exec(navigator.userAgent)?.[0] ?? 'this computer';
  return `${navigator.userAgent.includes('Edg/') ? 'Edge' : 'Chrome'} on ${system}`;
}

async function askToPair(port: number): Promise<Link> {
  const { privateKey: key, publicKey } = await crypto.subtle.generateKey('Ed25519', false, ['sign']);
  const public_key = bufferToBase64URLString(await crypto.subtle.exportKey('raw', publicKey));
  const body = { name: browserName(), public_key };
  const { id, token, code, command } = await relayAt(port).json<Pairing>('pairings', { body });
  return { port, id, token, key, stage: { is: 'asked', code, command } };
}

/** A relay that has only moved to another port still knows the token, and needs no new pairing. */
export async function connectTo(port: number): Promise<void> {
  const known = link.peek();
  const isKnown = known && (await relayAt(port, known.token).send('actions', {})).ok;
  await saveLink(isKnown ? { ...known, port, stage: { is: 'paired' } } : await askToPair(port));
}

/** The worker waits for the terminal's answer, as the popup closes when the person goes there. */
export async function awaitPairing(asked: Link, signal: AbortSignal): Promise<void> {
  const poll = () => relayAt(asked.port).json<{ status: string }>(`enrolments/${asked.id}`, { signal });
  let status = 'pending';
  while (status === 'pending') ({ status } = await pRetry(poll, { ...PATIENTLY, signal }));
  const reason = status === 'rejected' ? 'The pairing was rejected.' : 'The pairing was not confirmed in time.';
  const stage: Stage = status === 'approved' ? { is: 'paired' } : { is: 'ended', reason };
  await saveLink({ ...asked, stage });
}

/** The key is destroyed even if the relay is away, so what it still lists can sign nothing. */
export async function unpair(paired: Link): Promise<void> {
  await saveLink(null);
  await relayOf(paired)
    .json(`approvers/${paired.id}/remove`, { body: {} })
    .catch(() => {});
}
