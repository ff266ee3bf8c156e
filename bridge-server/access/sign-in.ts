import type { SignInRequest } from '../../shared/api.ts';
import { propose, spend, statusAt } from '../../shared/approvals/action.ts';
import { askWithCode } from '../../shared/approvals/matching-code.ts';
import { Refusal } from '../../shared/refusal.ts';
import { iso, MINUTE } from '../../shared/time.ts';
import { rateLimit } from '../setup/timers.ts';
import type { Core } from '../store/core.ts';
import { newSecret, type Tokens } from './tokens.ts';

const LINK_LIFETIME = 10 * MINUTE;
const POLL_SECONDS = 25;

export type SignIn = ReturnType<typeof createSignIn>;

/** The two ways for a tab to get a token without pasting one. What is unused dies with the relay. */
export function createSignIn(core: Core, tokens: Tokens, url: string) {
  const linkExpiries = new Map<string, number>();
  const requestSecrets = new Map<string, string>();
  // Anyone on the machine can ask, and each request puts a question to the person.
  const mayAsk = rateLimit(5, MINUTE);

  function statusOf(id: string) {
    const action = core.state.action(id);
    return action && statusAt(action, iso(Date.now()));
  }

  return {
    link(): string {
      const code = newSecret().slice(0, 22);
      linkExpiries.set(code, Date.now() + LINK_LIFETIME);
      return `${url}/app/#code=${code}`;
    },

    forgetLinks: () => linkExpiries.clear(),

    redeem(code: string): Promise<string> {
      const expiry = linkExpiries.get(code) ?? 0;
      linkExpiries.delete(code);
      if (expiry < Date.now()) {
        throw new Refusal('NOT_CONNECTED', 'This link was already used, or has expired.', 'Run "bridgedeck open".');
      }
      return core.decide('console', (call) => ({ value: tokens.createForConsole(call), changes: {} }));
    },

    request(): Promise<SignInRequest> {
      if (!mayAsk())
        throw new Refusal('TOO_MANY', 'Too many sign-in requests.', 'Wait a minute, or run "bridgedeck open".');
      return core.decide('console', (call) => {
        const fields = [{ label: 'It may', value: 'read sessions, propose and reject. It cannot approve.' }];
        const { action, code } = askWithCode(
          'sign_in',
          { tier: 1, title: 'Sign in a console tab', fields, payload: null },
          call,
        );
        const { id } = action;
        const secret = newSecret();
        requestSecrets.set(id, secret);
        return { value: { id, secret, code }, changes: propose(action, call) };
      });
    },

    async claim(id: string, secret: string, signal: AbortSignal): Promise<{ status: string; token?: string }> {
      if (requestSecrets.get(id) !== secret) return { status: 'expired' };
      await core.journal.waitWhile(() => statusOf(id) === 'pending', POLL_SECONDS, signal);
      return core.decide<{ status: string; token?: string }>('console', (call) => {
        const action = core.state.action(id);
        const status = statusOf(id);
        if (!action || status !== 'approved' || signal.aborted) {
          return { value: { status: status === 'pending' || status === 'rejected' ? status : 'expired' }, changes: {} };
        }
        requestSecrets.delete(id);
        return { value: { status, token: tokens.createForConsole(call) }, changes: { actions: [spend(action)] } };
      });
    },
  };
}
