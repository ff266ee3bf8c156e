import * as z from 'zod';
import { redactField, withoutSecrets } from '../conversation/redact.ts';
import type { NewEvent } from '../events.ts';
import { type Failure, failure, Refusal } from '../refusal.ts';
import { findSession } from '../sessions/attention.ts';
import { type Call, type Changes, merge } from '../state.ts';
import { clip } from '../text.ts';
import type { ToolContext, ToolOutcome } from './tool.ts';

export type ToolResult = ({ ok: true } & ToolOutcome['result']) | Failure;

export interface ToolCall {
  name: string;
  input: unknown;
  run(context: ToolContext): ToolOutcome;
  started_at: string;
}

const LOGGED_CHARACTERS = 16_000;

const subject = z.object({ session_id: z.string().optional(), handoff_id: z.string().optional() });

const NONCES = ['approval_token', 'fence', 'sign_in_url'];

function withoutSecret(key: string, entry: unknown): unknown {
  if (entry && NONCES.includes(key)) return '[hidden]';
  return typeof entry === 'string' ? redactField(entry, key, () => {}) : entry;
}

/** Anyone who may read can see the log, so it holds no nonce and no credential. */
function forLog(value: unknown): unknown {
  const text = JSON.stringify(value, withoutSecret);
  return text.length > LOGGED_CHARACTERS ? clip(text, LOGGED_CHARACTERS) : JSON.parse(text);
}

interface Attempt extends Omit<ToolOutcome, 'result'> {
  result: ToolResult;
}

/** So that a refused call is listed in its session's activity too. */
function sessionAskedAbout({ input }: ToolCall, { state, workdir }: ToolContext): string | null {
  const { session_id, handoff_id } = subject.safeParse(input).data ?? {};
  if (handoff_id) return state.handoff(handoff_id)?.session_key ?? null;
  try {
    return findSession(state, session_id, workdir).key;
  } catch {
    return null;
  }
}

export function attempt(call: ToolCall, context: ToolContext): Attempt {
  try {
    const outcome = call.run(context);
    return { ...outcome, result: { ok: true, ...outcome.result } };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { record } = error;
    return {
      result: failure(error),
      session_key: record?.session_key ?? sessionAskedAbout(call, context),
      changes: record && { events: [record] },
    };
  }
}

/** A call as an entry of the activity log. */
export function activityOf(
  { name, input, started_at }: Omit<ToolCall, 'run'>,
  result: ToolResult,
  { now, actor }: Call,
): NewEvent {
  return {
    at: now,
    category: 'tool',
    kind: name,
    actor,
    session_key: null,
    summary: withoutSecrets(result.ok ? result.next_step : `${result.error.code}: ${result.error.message}`),
    data: {
      ok: result.ok,
      input: forLog(input),
      output: forLog(result),
      ms: Date.parse(now) - Date.parse(started_at),
    },
  };
}

/** Runs a tool, and adds the call to the changes. */
export function callTool(call: ToolCall, context: ToolContext): { value: ToolResult; changes: Changes } {
  const { result, session_key, changes = {} } = attempt(call, context);
  return {
    value: result,
    changes: merge(changes, { events: [{ ...activityOf(call, result, context), session_key }] }),
  };
}
