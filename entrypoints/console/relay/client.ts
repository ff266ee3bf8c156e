import { signal } from '@preact/signals';
import type { Overview, ResumeResult, SignInRequest, ToolListing } from '../../../shared/api.ts';
import type { Intent } from '../../../shared/approvals/action.ts';
import { createConnection, type HandoffTerms, UNREACHABLE } from '../../../shared/client/connection.ts';
import type { Grant } from '../../../shared/handoffs/grants.ts';
import { failure, type Problem } from '../../../shared/refusal.ts';

/** Held only here: storage would outlive the tab, and localhost shares cookies across ports. */
export const token = signal<string | null>(null);

/** The demo puts its own answers here. */
export const transport = { request: (path: string, init: RequestInit) => fetch(path, init) };

const SIGNED_OUT: Problem = {
  code: 'NOT_CONNECTED',
  message: 'This page is not signed in to the relay.',
  hint: 'Ask the person to sign in on this page, or to run `bridgedeck open`.',
};

interface SignInAnswer {
  status: 'pending' | 'approved' | 'rejected' | 'expired';
  token?: string;
}

const connection = createConnection({
  origin: '',
  token: () => token.peek(),
  onRefused() {
    token.value = null;
  },
  request: (path, init) => transport.request(path, init),
});
const { send, json } = connection;

/** What the console asks of the relay. Only `passkeys.ts`, which loads on demand, adds to it. */
export const relay = {
  ...connection,
  tools: () => json<{ tools: ToolListing[] }>('tools', { bearer: null }),
  redeemCode: (code: string) => json<{ token: string }>('sign-in', { body: { code }, bearer: null }),
  checkToken: (bearer: string) => json<Overview>('overview', { bearer }),
  requestSignIn: () => json<SignInRequest>('sign-in/requests', { body: {} }),
  awaitSignIn: ({ id, secret }: SignInRequest, signal: AbortSignal) =>
    json<SignInAnswer>(`sign-in/requests/${id}`, { body: { secret }, signal }),
  signInWays: () => json<{ passkey: boolean }>('sign-in/ways', { bearer: null }),
  signOut: () =>
    json('sign-out', { body: {} }).finally(() => {
      token.value = null;
    }),

  dismiss: (key: string) => json('session/dismiss', { body: { key } }),
  propose: (session_key: string, terms: HandoffTerms) => json('handoffs', { body: { session_key, ...terms } }),
  requestApproval: (id: string, revision: number, intent: Intent) =>
    json(`actions/${id}/request`, { body: { revision, intent } }),
  proposeGrant: (grant: Grant) => json('grants', { body: grant }),
  execute: (id: string, approval_token: string) => json(`handoffs/${id}/execute`, { body: { approval_token } }),
  resume: (id: string, resume_token: string) => json<ResumeResult>(`handoffs/${id}/resume`, { body: { resume_token } }),

  extension: () => json<{ folder: string; port: number }>('extension'),
  awaitEnrolment: (id: string, signal: AbortSignal) => json<{ status: string }>(`enrolments/${id}`, { signal }),
  renameApprover: (id: string, name: string) => json(`approvers/${id}/rename`, { body: { name } }),
  removeApprover: (id: string) => json(`approvers/${id}/remove`, { body: {} }),
  revokeAll: () => json('revoke-all', { body: {} }),
  unpause: () => json('unpause', { body: {} }),

  /** Never rejects: a browser hides a thrown error's message from the agent. */
  async callTool(name: string, input: unknown, signal?: AbortSignal): Promise<unknown> {
    if (!token.peek()) return failure(SIGNED_OUT);
    try {
      const response = await send(`tools/${name}`, { body: input, signal });
      return response.status === 401 ? failure(SIGNED_OUT) : await response.json();
    } catch {
      return failure(UNREACHABLE);
    }
  },
};
