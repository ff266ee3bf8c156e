import { once } from 'node:events';
import * as z from 'zod';
import type { Signal } from '../../../shared/sessions/observe.ts';
import { iso } from '../../../shared/time.ts';
import type { Sink, WatchOptions } from '../adapter.ts';
import { describeRequest, type Patches, patchItem } from './approval-request.ts';
import { joinDaemon } from './daemon-socket.ts';

const resumed = z.object({
  thread: z.object({
    /** For a subagent's thread, the person's session. */
    sessionId: z.string().nullish(),
    turns: z.array(z.object({ items: z.array(z.unknown()) })),
  }),
});
const started = z.object({ item: z.unknown() });
const resolved = z.object({ requestId: z.unknown() });

/** A subagent's thread is no session, so its parent waits in its place. Nothing else would tell of the end. */
async function waitForSubagent(sink: Sink, parent: string, over: AbortSignal): Promise<void> {
  const report = (signal: Signal) => sink.report(parent, { observations: [{ at: iso(Date.now()), signal }] });
  const before = sink.session(parent);
  if (over.aborted || !before || before.block) return;
  await Promise.all([report({ is: 'waiting', detail: 'your approval, for a subagent' }), once(over, 'abort')]);
  if (sink.session(parent)?.status === 'waiting') await report({ is: before.status === 'idle' ? 'idle' : 'working' });
}

/**
 * Offers a waiting thread's approval requests until `until`. Codex shows no dialog while a hook runs, but its daemon
 * puts each request to every client of the thread, takes the first answer and tells the others.
 * A client keeps a thread from closing, so this one has a connection of its own that lasts as long as the wait.
 */
export async function offerApprovals(socket: string, threadId: string, options: WatchOptions, until: AbortSignal) {
  const { sink, askPermission, warn } = options;
  const patches: Patches = new Map();
  const open = new Map<unknown, AbortController>();
  const joined = Promise.withResolvers<string | null | undefined>();

  function remember(item: unknown): void {
    const patch = patchItem.safeParse(item).data;
    if (patch) patches.set(patch.id, patch.changes);
  }

  async function offer(method: string, params: unknown, id: unknown): Promise<void> {
    const answered = new AbortController();
    open.set(id, answered);
    const parent = await joined.promise;
    const prompt = await describeRequest(method, params, patches);
    const session = sink.session(threadId) ?? sink.session(parent ?? threadId);
    if (!prompt || !session) return;
    const over = AbortSignal.any([answered.signal, daemon.closed]);
    if (session.id !== threadId) waitForSubagent(sink, session.id, over).catch(warn);
    const verdict = await askPermission(session, prompt, over);
    if (verdict) daemon.answer(id, { decision: verdict.allow ? 'accept' : 'decline' });
  }

  const daemon = await joinDaemon(socket, (method, params, id) => {
    if (id !== undefined) offer(method, params, id).catch(warn);
    else if (method === 'item/started') remember(started.safeParse(params).data?.item);
    else if (method === 'serverRequest/resolved') open.get(resolved.safeParse(params).data?.requestId)?.abort();
  });
  if (until.aborted) return daemon.close();
  until.addEventListener('abort', daemon.close, { once: true });

  // The daemon now repeats the open requests. A patch's request lacks the patch, which only this answer has.
  const { thread } = await daemon.ask('thread/resume', { threadId }, resumed);
  thread.turns.at(-1)?.items.forEach(remember);
  joined.resolve(thread.sessionId);
}
