import type { Observation, Signal } from '../../../shared/sessions/observe.ts';
import { FAILURE_KINDS, type Facts } from '../../../shared/sessions/session.ts';
import { label } from '../../../shared/text.ts';
import { after, iso, SECOND } from '../../../shared/time.ts';
import { resetTimeIn } from '../reset-time.ts';
import type { Ingest, IngestEvent, IngestState } from './contract.ts';

function factsOf(state: IngestState): Partial<Facts> {
  const { cwd, model, provider, task, context_tokens, context_window, models, billing, rehearsal } = state;
  return {
    ...(cwd && { workdir: cwd }),
    ...(model && { active_model: model }),
    ...(provider && { active_provider: provider }),
    ...(task && { task: label(task) }),
    ...(typeof context_tokens === 'number' && { context_tokens }),
    ...(context_window && { context_window }),
    ...(rehearsal && { rehearsal }),
    native: { ...(models && { models }), ...(billing && { billing }) },
  };
}

function failureOf(event: IngestEvent, summary: string, at: string): Signal {
  const reason = FAILURE_KINDS.find((kind) => kind === (event.failure ?? event.error)) ?? 'unknown';
  let resets_at = reason === 'rate_limit' ? resetTimeIn(summary, at) : null;
  if (event.retry_after_seconds) resets_at = after(at, event.retry_after_seconds * SECOND);
  if (event.resets_at) resets_at = iso(event.resets_at);
  return { is: 'failure', reason, message: label(summary, 500), resets_at };
}

function signalOf(event: IngestEvent, summary: string, at: string): Signal | undefined {
  switch (event.kind) {
    case 'failure':
    case 'StopFailure':
      return failureOf(event, summary, at);
    case 'turn_completed':
    case 'Stop':
      return { is: 'answer', final: true };
    case 'tool_call':
    case 'PreToolUse':
      return { is: 'answer', final: false };
    case 'prompt':
    case 'UserPromptSubmit':
    case 'handoff_started':
      return { is: 'prompt' };
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return { is: 'working' };
    case 'retrying':
      return { is: 'retrying', detail: label(summary) };
    case 'waiting':
    case 'PermissionRequest':
      return { is: 'waiting', detail: label(summary) };
    // Claude Code sends one a minute after every turn, a failed one included.
    case 'Notification':
      return event.notification_type === 'idle_prompt' ? { is: 'idle' } : { is: 'waiting', detail: label(summary) };
    case 'SessionStart':
    case 'Interrupt':
      return { is: 'idle' };
    case 'ended':
    case 'SessionEnd':
      return { is: 'exit' };
    default:
      return undefined;
  }
}

function fromEvent(event: IngestEvent, at: string): Observation {
  const { kind, tool_name, model, agent_id } = event;
  const summary = event.summary || event.failure || event.error || tool_name || kind;
  // A subagent's events are listed, but its failure does not block its parent.
  const signal = agent_id ? undefined : signalOf(event, summary, at);
  const data = signal?.is === 'failure' ? { failure: signal.reason } : tool_name ? { tool_name } : undefined;
  return {
    at,
    signal,
    facts: model && !agent_id ? { active_model: model } : undefined,
    event: { kind, summary, data },
  };
}

export function translateIngest({ state, event }: Ingest, at: string): Observation[] {
  return [...(state ? [{ at, facts: factsOf(state) }] : []), ...(event ? [fromEvent(event, at)] : [])];
}
