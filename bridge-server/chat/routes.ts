import * as z from 'zod';
import { MOST_LINES } from '../../shared/chat/question.ts';
import { withoutSecrets } from '../../shared/conversation/redact.ts';
import type { Reply, Turn } from '../../shared/deck/view.ts';
import { clientOf } from '../../shared/jobs/privacy.ts';
import { Refusal } from '../../shared/refusal.ts';
import { label } from '../../shared/text.ts';
import { type Caller, get, type Incoming, post, type Route } from '../http/route.ts';
import { forAudit } from '../jobs/queue.ts';
import { type ChatParts, placeSchema } from './parts.ts';
import type { createReplies } from './replies.ts';

const TURNS_SHOWN = 50;

const line = z.string().trim().min(1).max(2000);
const plan = z.array(line).min(1).max(MOST_LINES);
const message = placeSchema.extend({ text: line });
const redraw = placeSchema.extend({ plan: z.union([line.transform((one) => [one]), plan]) });
const storedTurn = z.object({
  text: z.string(),
  messages: z.array(z.string()),
  view: z.object({ title: z.string(), plan: z.array(z.string()) }).optional(),
  approval: z.object({ action_id: z.string() }).optional(),
});

/** Each client has a chat of its own. This stands in place of a session's key. */
const chatOf = (caller: Caller | null) => `chat:${clientOf(caller)}`;

export function chatRoutes(parts: ChatParts): Route[] {
  const { core } = parts;
  let replies: Promise<ReturnType<typeof createReplies>> | undefined;

  function turns(caller: Caller | null, limit: number) {
    const events = core.state.events({ categories: ['decision', 'relay'], session_key: chatOf(caller), limit });
    return events.map(({ id, at, data }) => ({ id, at, ...storedTurn.parse(data) }) satisfies Turn);
  }

  /** The view's figures are not kept, as its plan draws them again. */
  function record({ caller, actor }: Incoming, text: string, { messages, view, approval }: Reply): Promise<void> {
    const turn = { text, messages, approval, view: view && { title: view.title, plan: view.plan } };
    const data = { ...forAudit(turn), client: clientOf(caller) };
    // One who may only read must not be able to grow the audit log, which is kept for good.
    const category = caller?.scopes.includes('control') ? 'decision' : 'relay';
    const about = { category, kind: 'chat_turn', session_key: chatOf(caller) } as const;
    return core.change(actor, ({ now }) => ({
      events: [{ ...about, at: now, actor, summary: label(withoutSecrets(text)), data }],
    }));
  }

  return [
    get('/relay/api/deck/chat', 'read', ({ caller }) => ({ turns: turns(caller, TURNS_SHOWN) })),

    post('/relay/api/deck/chat', 'read', async (request) => {
      const { text, ...place } = request.body(message);
      replies ??= import('./replies.ts').then(({ createReplies }) => createReplies(parts));
      const showing = turns(request.caller, 1)[0]?.view?.plan ?? [];
      try {
        const reply = await (await replies)(request, text, place, showing);
        await record(request, text, reply);
        return reply;
      } catch (error) {
        if (error instanceof Refusal) await record(request, text, { messages: [`${error.message} ${error.hint}`] });
        throw error;
      }
    }),

    post('/relay/api/deck/view', 'read', async ({ caller, body }) => {
      const { plan, ...place } = body(redraw);
      const { viewscreen } = await import('./viewscreen.ts');
      return (await viewscreen(parts, caller, place).draw(plan)).view;
    }),
  ];
}
