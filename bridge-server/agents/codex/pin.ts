import * as z from 'zod';
import type { Handoff } from '../../../shared/handoffs/handoff.ts';
import { daemonSocket, statusOf } from './daemon.ts';
import { joinDaemon } from './daemon-socket.ts';

const turnsSchema = z.object({
  data: z.array(z.object({ items: z.array(z.object({ clientId: z.string().nullish() })) })),
});

const CLOSED = 'The Codex session has closed. Propose the handoff again, and it will be resumed in a new terminal';

/** Starts a turn on the target in a thread that the daemon holds. The open terminal shows it, and keeps the model. */
export async function pinModel(
  home: string,
  threadId: string,
  handoff: Pick<Handoff, 'id' | 'target' | 'instructions'>,
): Promise<void> {
  const { ask, close } = await joinDaemon(daemonSocket(home)).catch((cause) => {
    throw new Error(CLOSED, { cause });
  });
  try {
    const { type } = await statusOf(ask, threadId);
    if (type === 'notLoaded') throw new Error(CLOSED);
    // After a crash of the relay this runs again, and finds its own message.
    const { data: turns } = await ask('thread/turns/list', { threadId, limit: 5 }, turnsSchema);
    if (turns.some(({ items }) => items.some(({ clientId }) => clientId === handoff.id))) return;
    // The text would only be added to the running turn, on the old model.
    if (type === 'active') throw new Error('The Codex session is at work again');
    const input = [{ type: 'text', text: handoff.instructions, text_elements: [] }];
    await ask('turn/start', { threadId, model: handoff.target, input, clientUserMessageId: handoff.id }, z.unknown());
  } finally {
    close();
  }
}
