import * as z from 'zod';
import { withoutSecrets } from '../../../shared/conversation/redact.ts';
import type { Observation } from '../../../shared/sessions/observe.ts';
import type { Session } from '../../../shared/sessions/session.ts';
import { label } from '../../../shared/text.ts';
import { iso } from '../../../shared/time.ts';
import type { Sink } from '../adapter.ts';
import { notesOf } from './notes.ts';

export const HOOK_EVENTS = ['UserPromptSubmit', 'PreToolUse', 'PermissionRequest', 'PostModelRequest'];

export const hookSchema = z.object({
  hook_event_name: z.string(),
  /** For a subagent too, this is the person's session. */
  session_id: z.string().min(1),
  thread_id: z.string().nullish(),
  transcript_path: z.string().nullish(),
  tool_name: z.string().nullish(),
  tool_input: z.object({ command: z.string() }).optional().catch(undefined),
  status: z.string().nullish(),
  error: z.string().nullish().catch(undefined),
  attempt_number: z.number().default(1),
});
type HookPayload = z.infer<typeof hookSchema>;

/** What a hook tells that the rollout does not. `session` is as it stands with the rollout read. */
function newsIn(hook: HookPayload, session: Session, at: string): Omit<Observation, 'at'> | undefined {
  if (session.status !== 'running' && session.status !== 'retrying') return undefined;
  if (session.last_answer && session.last_answer.at > at) return undefined;
  if (hook.hook_event_name === 'PermissionRequest' && notesOf(session).policy.reviewer === 'user') {
    // A command can hold a secret, and half of one would not be recognised after the cut.
    const detail = withoutSecrets(`approval for ${hook.tool_input?.command ?? hook.tool_name}`);
    return { signal: { is: 'waiting', detail: label(detail) } };
  }
  if (hook.status !== 'failed' || (hook.thread_id ?? session.id) !== session.id) return undefined;
  // Nothing says whether another attempt follows. If none does, the rollout's next line is the failure.
  const detail = label(`Attempt ${hook.attempt_number} failed: ${hook.error ?? 'no reason given'}`);
  return { signal: { is: 'retrying', detail }, event: { kind: 'retrying', summary: detail } };
}

/** The rollout is the main record, so it is read first. */
export async function learnFromHook(
  hook: HookPayload,
  sink: Sink,
  read: (path: string) => Promise<void>,
): Promise<void> {
  const at = iso(Date.now());
  if (hook.transcript_path) await read(hook.transcript_path);
  const session = sink.session(hook.session_id);
  if (!session) return;
  const news = newsIn(hook, session, at);
  if (!news && notesOf(session).hooked_pid === session.pid) return;
  await sink.report(session.id, { observations: [{ at, ...news, facts: { native: { hooked_pid: session.pid } } }] });
}
