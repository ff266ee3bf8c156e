import { createPublicKey, hash, randomBytes, verify } from 'node:crypto';
import type { Pairing } from '../../shared/api.ts';
import { EXTENSION_ORIGIN } from '../../shared/extension.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { Approver, Registry } from './registry.ts';

/** `key` is a raw Ed25519 public key, in base64url. */
function keyOf(key: string) {
  return createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x: key } });
}

/** A page or a content script cannot send the extension's Origin. */
export async function pair(
  registry: Registry,
  origin: string | undefined,
  name: string,
  public_key: string,
): Promise<Pairing> {
  if (origin !== EXTENSION_ORIGIN) {
    throw new Refusal('FOREIGN_ORIGIN', 'Only the Bridgedeck extension can ask to be paired.', 'Use its popup.');
  }
  const token = `bd_${randomBytes(32).toString('base64url')}`;
  const credential = { kind: 'extension', name, public_key, token_hash: hash('sha256', token) } as const;
  return { ...(await registry.propose('extension', credential)), token };
}

export function isSignedBy({ public_key }: Approver, text: string, signature: string): boolean {
  return verify(null, Buffer.from(text), keyOf(public_key), Buffer.from(signature, 'base64url'));
}
