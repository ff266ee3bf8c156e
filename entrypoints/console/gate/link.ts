import { signal } from '@preact/signals';
import { problemOf } from '../../../shared/client/connection.ts';
import type { Problem } from '../../../shared/refusal.ts';
import { SESSIONS_HREF } from '../../../shared/ui/console-links.ts';
import { relay, token } from '../relay/client.ts';

export const redeeming = signal(false);
export const signInProblem = signal<Problem>();

/** Takes the token that `obtain` yields, or keeps the reason for the gate to show. */
export async function signIn(obtain: () => Promise<string | undefined>): Promise<void> {
  signInProblem.value = undefined;
  try {
    token.value = (await obtain()) ?? token.value;
  } catch (error) {
    signInProblem.value = problemOf(error);
  }
}

async function redeemLink(): Promise<void> {
  const { code, next } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (!code) return;
  // The extension's links name a view.
  location.replace(next?.startsWith('#/') ? next : SESSIONS_HREF);
  redeeming.value = true;
  await signIn(async () => (await relay.redeemCode(code)).token);
  redeeming.value = false;
}

/** Signs in with the code in the address, now and whenever a link is opened in this tab. */
export function redeemLinks(): Promise<void> {
  addEventListener('hashchange', redeemLink);
  return redeemLink();
}
