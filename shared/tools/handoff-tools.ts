import * as z from 'zod';
import { executeHandoff } from '../handoffs/execute.ts';
import { type Case, caseOf, type HandoffStatus, requireCase, statusOf, viewHandoff } from '../handoffs/handoff.ts';
import { proposeHandoff } from '../handoffs/propose.ts';
import { Refusal } from '../refusal.ts';
import { findSession } from '../sessions/attention.ts';
import type { Changes } from '../state.ts';
import { defineTool, sessionId, type ToolContext } from './tool.ts';

const NEXT_STEP: Record<HandoffStatus, string> = {
  pending_approval: 'Only the person can approve. Tell them, then call get_handoff with wait_seconds.',
  approved: 'Call execute_handoff with handoff_id and approval_token.',
  executed: 'The person resumes it from the console or a terminal; a custom agent picks it up by itself.',
  scheduled: 'It starts at the reset. Nothing more is needed.',
  launched: 'The agent is starting. get_handoff says "verified" once the new model has answered.',
  verified: 'The new model has answered. Nothing more is needed.',
  rejected: 'The person said no. Ask what they would prefer.',
  superseded: 'It no longer stands. Call get_session.',
  expired: 'It ran out. Propose it again if it is still needed.',
  failed: 'It did not work; see outcome. Call get_session.',
};

const handoffId = z.string().min(1).max(100).describe('From prepare_handoff or get_session.');

/** The handoff as it will be once `changes` are committed. */
function caseAfter({ state }: ToolContext, id: string, { handoffs, actions }: Changes): Case {
  const handoff = (wanted: string) => handoffs?.findLast((entry) => entry.id === wanted) ?? state.handoff(wanted);
  const action = (wanted: string) => actions?.findLast((entry) => entry.id === wanted) ?? state.action(wanted);
  return requireCase({ ...state, handoff, action }, id);
}

function describe(subject: Case, now: string) {
  const handoff = viewHandoff(subject, now);
  return { handoff, next_step: NEXT_STEP[handoff.status] };
}

export const prepareHandoff = defineTool({
  name: 'prepare_handoff',
  title: 'Propose a handoff',
  description:
    "Proposes to continue a session's conversation on another route, in place of any open proposal. " +
    'Nothing runs until the person approves, which they do outside this page.',
  annotations: { readOnlyHint: false },
  scope: 'control',
  input: z.strictObject({
    session_id: sessionId,
    target: z.string().min(1).max(200).describe('A route id from get_routes.'),
    reason: z.string().trim().min(1).max(500).describe('Why this route, in a sentence that the person will read.'),
    allow_metered: z.boolean().optional().describe('Set it only if the person accepts paying per token.'),
    when: z
      .enum(['now', 'at_reset'])
      .default('now')
      .describe('With "at_reset" it waits for the limit to reset, and the target may be the active model.'),
  }),
  run({ session_id, ...proposal }, context) {
    const session = findSession(context.state, session_id, context.workdir);
    const { value: id, changes } = proposeHandoff(context.state, session, proposal, context);
    return { session_key: session.key, changes, result: describe(caseAfter(context, id, changes), context.now) };
  },
});

function latestCase({ state, workdir }: ToolContext, session_id: string | undefined): Case {
  const session = findSession(state, session_id, workdir);
  const latest = caseOf(state, state.latestHandoff(session.key));
  if (latest) return latest;
  throw new Refusal('HANDOFF_NOT_FOUND', `Session ${session.id} has no handoff.`, 'Propose one with prepare_handoff.');
}

export const getHandoff = defineTool({
  name: 'get_handoff',
  title: 'Read a handoff',
  description:
    "Reads a handoff with the person's edits. While it is approved, the result has the approval_token. " +
    'With wait_seconds it returns as soon as the person decides.',
  annotations: { readOnlyHint: true },
  scope: 'read',
  waits: true,
  input: z.strictObject({
    session_id: sessionId,
    handoff_id: handoffId.optional().describe("By default, the session's latest handoff."),
    wait_seconds: z.number().min(0).max(120).optional().describe('How long to wait for a decision.'),
  }),
  run({ session_id, handoff_id, wait_seconds }, context) {
    const subject = handoff_id ? requireCase(context.state, handoff_id) : latestCase(context, session_id);
    const status = statusOf(subject, context.now);
    const mayExecute = status === 'approved' && context.scopes.includes('control');
    return {
      session_key: subject.session.key,
      result: { ...describe(subject, context.now), ...(mayExecute && { approval_token: subject.action.nonce }) },
      wait_seconds: status === 'pending_approval' || status === 'launched' ? wait_seconds : undefined,
    };
  },
});

export const executeHandoffTool = defineTool({
  name: 'execute_handoff',
  title: 'Execute an approved handoff',
  description:
    'Spends the approval and records the plan to continue on the approved route. ' +
    'It is refused without the approval_token from get_handoff. Repeating it is harmless.',
  annotations: { readOnlyHint: false, consequentialHint: true },
  scope: 'control',
  input: z.strictObject({
    session_id: sessionId,
    handoff_id: handoffId,
    approval_token: z.string().max(200).describe('From get_handoff, once the person has approved.'),
  }),
  run({ handoff_id, approval_token }, context) {
    const { value, changes } = executeHandoff(context.state, handoff_id, approval_token, context);
    const subject = caseAfter(context, handoff_id, changes);
    const command = context.state.resumeCommand(subject.session, subject.handoff);
    const { handoff, next_step } = describe(subject, context.now);
    return {
      session_key: subject.session.key,
      changes,
      result: {
        handoff,
        // A command that is pasted passes none of Resume's checks.
        next_step: command?.notice ? `Tell the person: ${command.notice} ${next_step}` : next_step,
        resume_command: command?.shell ?? null,
        already_executed: value.repeated,
      },
    };
  },
});
