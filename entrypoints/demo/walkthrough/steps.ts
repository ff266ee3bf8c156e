import { FABLE, SONNET } from '../../../fixtures/demo/agents.ts';
import { rateLimit } from '../../../fixtures/demo/rate-limit.ts';
import type { HandoffDetail } from '../../../shared/api.ts';
import { sessionKey } from '../../../shared/sessions/session.ts';
import { relay } from '../../console/relay/client.ts';

export const SESSION_KEY = sessionKey({ id: rateLimit.id, source: rateLimit.model.source, realm: 'local' });

/** What an agent would have learnt from the results so far. */
export interface Learnt {
  handoff_id: string;
  approval_token: string;
}

export interface Step {
  title: string;
  says: string;
  /** What the person would do in the console before the call. */
  first?(shown: HandoffDetail): Promise<unknown>;
  tool: string;
  input(learnt: Learnt): object;
  /** An error code, a handoff's status, or `ok`. */
  expects: string;
}

const session = () => ({ session_id: rateLimit.id });
const proposal = (target: string) => () => ({
  ...session(),
  target,
  reason: 'It is ready, and the conversation fits.',
});
const execution = ({ handoff_id, approval_token }: Learnt) => ({ handoff_id, approval_token });
const waiting = ({ handoff_id }: Learnt) => ({ handoff_id, wait_seconds: 120 });

const approval = {
  first: ({ id, revision }: HandoffDetail) => relay.requestApproval(id, revision, 'approve'),
  tool: 'get_handoff',
  input: waiting,
  expects: 'approved',
};

export const STEPS: Step[] = [
  {
    title: 'Find out what stopped',
    says: 'An agent starts by reading the session: why it is blocked, and until when.',
    tool: 'get_session',
    input: session,
    expects: 'ok',
  },
  {
    title: 'Read what happened',
    says: 'The events come from a coding agent, so they are marked as untrusted text.',
    tool: 'get_events',
    input: () => ({ ...session(), limit: 3 }),
    expects: 'ok',
  },
  {
    title: 'Compare the routes',
    says: 'Each model is listed with its cooldown, its billing and whether the conversation fits.',
    tool: 'get_routes',
    input: session,
    expects: 'ok',
  },
  {
    title: 'Try a route that costs money',
    says: `${FABLE.id} is billed per token, so proposing it without an opt-in is refused.`,
    tool: 'prepare_handoff',
    input: proposal(FABLE.id),
    expects: 'METERED_ROUTE_REQUIRES_OPT_IN',
  },
  {
    title: 'Propose a flat-rate route',
    says: `${SONNET.id} is on the same plan. The proposal appears above, and nothing runs yet.`,
    tool: 'prepare_handoff',
    input: proposal(SONNET.id),
    expects: 'pending_approval',
  },
  {
    title: 'Try to skip the person',
    says: 'Executing without an approval is refused, and the attempt is recorded.',
    tool: 'execute_handoff',
    input: execution,
    expects: 'APPROVAL_REQUIRED',
  },
  {
    title: 'Approve it',
    says: 'The agent waits while the terminal asks you. Your yes gives it a one-shot token.',
    ...approval,
  },
  {
    title: 'Edit it after the approval',
    says: 'This adds a note for the coding agent, then uses the old token. Any edit voids the approval.',
    first: ({ id, revision }) => relay.edit(id, revision, { note: 'Run the payment tests first.' }),
    tool: 'execute_handoff',
    input: execution,
    expects: 'STALE_APPROVAL',
  },
  {
    title: 'Approve the new revision',
    says: 'The terminal shows all the text that the coding agent will receive, the note included.',
    ...approval,
  },
  {
    title: 'Execute it',
    says: 'The token is spent and the plan is recorded. No tool can start the agent: that is yours to do.',
    tool: 'execute_handoff',
    input: execution,
    expects: 'executed',
  },
  {
    title: 'Resume',
    says: 'This presses Resume for you. The launch and the answer are simulated; the answer verifies the handoff.',
    first: ({ id, resume_token }) => relay.resume(id, resume_token ?? ''),
    tool: 'get_handoff',
    input: waiting,
    expects: 'verified',
  },
  {
    title: 'Read the record',
    says: 'Every proposal, refusal, edit and approval is in the replay, with who made it.',
    tool: 'get_replay',
    input: session,
    expects: 'ok',
  },
];
