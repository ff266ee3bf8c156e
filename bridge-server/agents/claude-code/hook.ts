import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import type { Observation } from '../../../shared/sessions/observe.ts';
import { label } from '../../../shared/text.ts';
import { after, iso, SECOND } from '../../../shared/time.ts';
import type { Sink } from '../adapter.ts';
import { refusalFor } from '../fence.ts';
import { classifyFailure } from './failure.ts';
import { startingDirectory } from './translate.ts';

export const hookSchema = z.object({
  hook_event_name: z.string(),
  session_id: z.string().min(1),
  transcript_path: z.string().optional(),
  cwd: z.string().optional(),
  /** Present when a subagent caused the event. */
  agent_id: z.string().optional(),
  model: z.string().optional().catch(undefined),
  permission_mode: z.string().optional(),
  context_window: z.object({ context_window_size: z.number().positive() }).optional().catch(undefined),
  error: z.string().optional().catch(undefined),
  last_assistant_message: z.string().optional().catch(undefined),
  notification_type: z.string().optional(),
  message: z.string().optional(),
});

export type HookPayload = z.infer<typeof hookSchema>;

export const HOOK_EVENTS = ['UserPromptSubmit', 'PreToolUse', 'Notification', 'Stop', 'StopFailure', 'SessionEnd'];

/** What stops a fenced session. A denied tool alone would leave the model being called again. */
export function fenceAnswer(event: string, reason: string): object | null {
  return event === 'PreToolUse'
    ? { continue: false, stopReason: reason, ...refusalFor(event, reason) }
    : refusalFor(event, reason);
}

interface Files {
  read(transcript: string): Promise<void>;
  hasProcess(id: string): boolean;
}

function factsOf({ model, permission_mode, context_window }: HookPayload) {
  return {
    ...(model && { active_model: model }),
    ...(permission_mode && { permission_mode }),
    ...(context_window && { context_window: context_window.context_window_size }),
  };
}

/** The transcript's line comes just after the hook, and only it has the exact reset time. */
async function transcriptTellsOfFailure(hook: HookPayload, at: string, sink: Sink, files: Files): Promise<boolean> {
  for (let look = 0; look < 5; look++) {
    await sleep(100);
    if (hook.transcript_path) await files.read(hook.transcript_path);
    if ((sink.session(hook.session_id)?.block?.last_failed_at ?? '') > after(at, -2 * SECOND)) return true;
  }
  return false;
}

async function newsIn(hook: HookPayload, at: string, sink: Sink, files: Files): Promise<Omit<Observation, 'at'>> {
  const event = hook.hook_event_name;
  if (event === 'StopFailure' && !(await transcriptTellsOfFailure(hook, at, sink, files))) {
    const signal = classifyFailure({ error: hook.error, text: hook.last_assistant_message ?? '', at });
    return { signal, event: { kind: 'failure', summary: signal.message, data: { failure: signal.reason } } };
  }
  // The rest matters only for a CLI that keeps no presence file or transcript.
  if (files.hasProcess(hook.session_id)) return {};
  const session = sink.session(hook.session_id);
  if (event === 'Notification' && /^(?:permission_prompt|elicitation_dialog)$/.test(hook.notification_type ?? '')) {
    return { signal: { is: 'waiting', detail: label(hook.message ?? 'your answer') } };
  }
  if (event === 'Stop' && session?.status !== 'idle') return { signal: { is: 'answer', final: true } };
  return event === 'SessionEnd' && session ? { signal: { is: 'exit' } } : {};
}

/** Files are the main record. A hook makes the relay look at them at once, and adds what they lack. */
export async function learnFromHook(hook: HookPayload, sink: Sink, files: Files, configFolder: string): Promise<void> {
  if (hook.agent_id) return;
  const at = iso(Date.now());
  if (hook.transcript_path) await files.read(hook.transcript_path);
  const news = await newsIn(hook, at, sink, files);
  const session = sink.session(hook.session_id);
  const facts = factsOf(hook);
  const unchanged = JSON.stringify({ ...session, ...facts }) === JSON.stringify(session);
  if (!news.signal && (!session || unchanged)) return;
  const workdir = session?.workdir ?? (hook.cwd ? startingDirectory(hook.cwd, hook.transcript_path ?? '') : null);
  const place = { workdir, active_provider: 'anthropic', native: { config_folder: configFolder } };
  await sink.report(hook.session_id, { observations: [{ at, ...news, facts: { ...place, ...facts } }] });
}
