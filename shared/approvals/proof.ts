import type { Action, Intent } from './action.ts';

/** An approver's yes to exactly what it showed. */
export interface Consent {
  revision: number;
  /** SHA-256 of `termsText`, in hex. */
  digest: string;
  intent: Intent;
}

type Shown = Pick<Action, 'id' | 'kind' | 'revision' | 'tier' | 'title' | 'fields' | 'payload'>;

/** An approver hashes this itself, so that nobody can show it one action and have it sign another. */
export function termsText({ id, kind, revision, tier, title, fields, payload }: Shown): string {
  return JSON.stringify([id, kind, revision, tier, title, fields, payload]);
}

/** What the extension signs, and what a passkey's challenge stands for. */
export function consentText(id: string, { revision, digest, intent }: Consent): string {
  return JSON.stringify(['bridgedeck approval', id, revision, digest, intent]);
}

/** What a passkey's challenge stands for when it only signs a tab in. */
export const SIGN_IN = 'sign in';
