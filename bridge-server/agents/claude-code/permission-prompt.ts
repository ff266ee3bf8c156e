import { hash } from 'node:crypto';
import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import type { Verdict } from '../../../shared/permissions/prompt.ts';
import { SECOND } from '../../../shared/time.ts';
import type { WatchOptions } from '../adapter.ts';
import { parseJson, readJsonLines } from '../json-lines.ts';
import type { Presence } from './presence.ts';
import { describeCall } from './tool-call.ts';

export const PERMISSION_EVENT = 'PermissionRequest';

/** These use the same hook, but ask for more than a yes or a no. */
const NOT_PERMISSIONS = new Set(['AskUserQuestion', 'ExitPlanMode']);

/** The dialog opens as the hook starts. If it has not by then, it may be waiting for the hook. */
const DIALOG_WAIT = 6 * SECOND;
const LOOK_EVERY = 100;
const CALLS_REMEMBERED = 200;

const callSchema = z.object({
  hook_event_name: z.string(),
  session_id: z.string(),
  transcript_path: z.string(),
  cwd: z.string(),
  agent_id: z.string().optional(),
  agent_type: z.string().optional(),
  tool_name: z.string(),
  tool_input: z.record(z.string(), z.unknown()),
  tool_use_id: z.string().optional(),
});
type Call = z.infer<typeof callSchema>;

/** A local yes writes `call-started`, except in a subagent, and any answer ends in a tool result. */
const answerLine = z.object({
  toolUseId: z.string().optional(),
  message: z.object({ content: z.array(z.object({ tool_use_id: z.string().optional() })) }).optional(),
});

interface Processes {
  ready: Promise<void>;
  presenceOf(id: string): Presence | undefined;
}

function transcriptOf({ transcript_path, agent_id }: Call): string {
  return agent_id
    ? join(transcript_path.replace(/\.jsonl$/, ''), 'subagents', `agent-${agent_id}.jsonl`)
    : transcript_path;
}

const foregroundAgent = z.object({ requestShape: z.literal('foreground') });

/** A background subagent's dialog opens only once the hook has ended. */
async function isInForeground(call: Call): Promise<boolean> {
  if (!call.agent_id) return true;
  const description = await readFile(transcriptOf(call).replace(/jsonl$/, 'meta.json'), 'utf8').catch(() => '');
  return foregroundAgent.safeParse(parseJson(description)).success;
}

/** Gives a function that says whether the transcript has, from now on, told of an answer to this call. */
function followAnswer(path: string, id: string | undefined): () => Promise<boolean> {
  const size = () => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  let start = size();
  let isAnswered = false;
  function visit(line: unknown): void {
    const { toolUseId, message } = answerLine.safeParse(line).data ?? {};
    isAnswered ||= toolUseId === id || Boolean(message?.content.some(({ tool_use_id }) => tool_use_id === id));
  }
  return async () => {
    if (id) start = (await readJsonLines(path, { start, end: size() }, visit)).offset;
    return isAnswered;
  };
}

function answerOf(verdict: Verdict): object {
  const decision = verdict.allow ? { behavior: 'allow' } : { behavior: 'deny', message: verdict.message };
  return { hookSpecificOutput: { hookEventName: PERMISSION_EVENT, decision } };
}

/**
 * Takes every hook's payload. For a permission prompt it gives what the hook should print, once that is decided.
 * The hook is held only while the CLI's own dialog is up, so holding it never keeps the person or a script waiting.
 */
export function permissionPrompts({ sink, askPermission, warn }: WatchOptions) {
  /** A request does not name its call, but the PreToolUse before it does. */
  let recent: { id: string; likeness: string }[] = [];
  const likenessOf = ({ session_id, agent_id, tool_name, tool_input }: Call) =>
    hash('sha256', JSON.stringify([session_id, agent_id, tool_name, tool_input]));

  function claimId(call: Call): string | undefined {
    const likeness = likenessOf(call);
    const found = recent.findLast((each) => each.likeness === likeness);
    recent = recent.filter((each) => each !== found);
    return found?.id;
  }

  async function hold(call: Call, processes: Processes, gone: AbortSignal): Promise<object | null> {
    const isAnswered = followAnswer(transcriptOf(call), claimId(call));
    const presence = () => processes.presenceOf(call.session_id);
    const hasDialog = () => presence()?.status === 'waiting' && presence()?.waitingFor === 'permission prompt';
    await processes.ready;
    // `claude -p` is "sdk-cli". It has no dialog, and denies as soon as the hook ends.
    if (presence()?.entrypoint !== 'cli' || !(await isInForeground(call))) return null;
    const deadline = performance.now() + DIALOG_WAIT;
    while (!hasDialog() && performance.now() < deadline) await sleep(LOOK_EVERY / 4);

    const prompt = await describeCall(call);
    const session = sink.session(call.session_id);
    const isWaiting = async () => !(await isAnswered()) && hasDialog();
    if (!session || !(await isWaiting())) return null;

    // A local answer does not end the hook, and the next dialog may follow with no gap.
    const ended = new AbortController();
    const over = AbortSignal.any([gone, ended.signal]);
    async function watchDialog(): Promise<void> {
      while (!over.aborted && (await isWaiting())) await sleep(LOOK_EVERY, undefined, { ref: false });
    }
    watchDialog()
      .catch(warn)
      .finally(() => ended.abort());
    const verdict = await askPermission(session, prompt, over).finally(() => ended.abort());
    return verdict && answerOf(verdict);
  }

  return (payload: unknown, processes: Processes, gone: () => AbortSignal): Promise<object | null> | null => {
    const call = callSchema.safeParse(payload).data;
    if (!call || NOT_PERMISSIONS.has(call.tool_name)) return null;
    if (call.hook_event_name === PERMISSION_EVENT) return hold(call, processes, gone());
    if (call.tool_use_id) {
      recent = [...recent.slice(1 - CALLS_REMEMBERED), { id: call.tool_use_id, likeness: likenessOf(call) }];
    }
    return null;
  };
}
