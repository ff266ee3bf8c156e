import { signal } from '@preact/signals';
import type { Problem } from '../../../shared/refusal.ts';
import { problemOf, relay, token } from '../relay/client.ts';
import { SESSIONS_HREF } from '../route.ts';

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
  const code = new URLSearchParams(location.hash.slice(1)).get('code');
  if (!code) return;
  history.replaceState(null, '', SESSIONS_HREF);
  redeeming.value = true;
  await signIn(async () => (await relay.redeemCode(code)).token);
  redeeming.value = false;
}

/** Signs in with the code in the address, now and whenever a link is opened in this tab. */
export function redeemLinks(): Promise<void> {
  addEventListener('hashchange', redeemLink);
  return redeemLink();
}
