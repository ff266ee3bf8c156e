import { type Action, decision, expire, newAction, spend, withdraw } from '../approvals/action.ts';
import { withoutSecrets } from '../conversation/redact.ts';
import type { Session } from '../sessions/session.ts';
import type { Call, Changes, Outcome } from '../state.ts';
import { label } from '../text.ts';
import { PERMISSION, type PermissionPrompt, toolOf, type Verdict } from './prompt.ts';

const DENIED = 'The user denied this call in Bridgedeck.';

export function permissionAction(session: Session, { tool, subject, fields }: PermissionPrompt, call: Call): Action {
  // Redacted first, as a secret that is cut short no longer looks like one.
  const summary = withoutSecrets(subject);
  const draft = {
    id: `p_${call.uuid().slice(0, 13).replace('-', '')}`,
    kind: PERMISSION,
    tier: 1,
    title: label(`Allow ${tool}${summary && `: ${summary}`}`, 100),
    session_key: session.key,
    announce: false,
    expires_at: null,
  } as const;
  return newAction({ ...draft, fields, payload: { tool } }, call);
}

/** The audit log is kept for good and a call can hold secrets, so it gets the digest in place of the fields. */
export function offer(action: Action, digest: string, call: Call): Changes {
  const event = decision(action, call, 'proposed', action.title, { tier: action.tier, tool: toolOf(action), digest });
  return { actions: [action], events: [event] };
}

const isUnsettled = ({ status }: Action) => status === 'pending' || status === 'approved';

/** An action as it may be stored: a call's text is kept only while it can be answered. */
export function withoutSettledText(action: Action): Action {
  return action.kind === PERMISSION && !isUnsettled(action) ? { ...action, fields: [] } : action;
}

interface Circumstances {
  /** Whether the agent still waits for this very call. */
  isAwaited: boolean;
  /** What the session is told if it is fenced. */
  fence: string | null;
}

/** Ends a wait. Only a yes that is spent here allows. Null leaves the call to the agent's own terminal. */
export function settle(action: Action, { isAwaited, fence }: Circumstances, call: Call): Outcome<Verdict | null> {
  if (action.status === 'rejected') return { value: { allow: false, message: DENIED }, changes: {} };
  if (!isUnsettled(action)) return { value: null, changes: {} };
  if (!isAwaited) return { value: null, changes: withdraw(action, 'The agent no longer waits for this answer', call) };
  if (fence) {
    return { value: { allow: false, message: fence }, changes: withdraw(action, 'The session was handed off', call) };
  }
  if (action.status === 'pending') return { value: null, changes: expire(action, call) };
  const events = [decision(action, call, 'allowed', action.title)];
  return { value: { allow: true }, changes: { actions: [spend(action)], events } };
}
