import * as z from 'zod';
import type { WatchOptions } from '../adapter.ts';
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

/**
 * Offers a waiting thread's approval requests until `until`. Codex shows no dialog while a hook runs, but its daemon
 * puts each request to every client of the thread, takes the first answer and tells the others.
 * A client keeps a thread from closing, so this one has a connection of its own that lasts as long as the wait.
 * Gives the session that the thread belongs to.
 */
export async function offerApprovals(
  socket: string,
  threadId: string,
  options: WatchOptions,
  until: AbortSignal,
): Promise<string | null | undefined> {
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
    const verdict = await askPermission(session, prompt, AbortSignal.any([answered.signal, daemon.closed]));
    if (verdict) daemon.answer(id, { decision: verdict.allow ? 'accept' : 'decline' });
  }

  const daemon = await joinDaemon(socket, (method, params, id) => {
    if (id !== undefined) offer(method, params, id).catch(warn);
    else if (method === 'item/started') remember(started.safeParse(params).data?.item);
    else if (method === 'serverRequest/resolved') open.get(resolved.safeParse(params).data?.requestId)?.abort();
  });
  if (until.aborted) return void daemon.close();
  until.addEventListener('abort', daemon.close, { once: true });

  // The daemon now repeats the open requests. A patch's request lacks the patch, which only this answer has.
  const { thread } = await daemon.ask('thread/resume', { threadId }, resumed);
  thread.turns.at(-1)?.items.forEach(remember);
  joined.resolve(thread.sessionId);
  return thread.sessionId;
}
