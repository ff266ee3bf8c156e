import { signal } from '@preact/signals';
import { useMemo } from 'preact/hooks';
import { problemOf } from '../../../shared/client/connection.ts';
import type { View } from '../../../shared/deck/view.ts';
import type { Problem } from '../../../shared/refusal.ts';
import { deck } from '../relay/deck.ts';
import { useLive } from '../relay/live.ts';
import { wanted } from './use-viewscreen.ts';

/** A line that has no turn yet: it is under way, or it came to nothing. */
export interface Unanswered {
  id: string;
  text: string;
  /** The last turn before it. */
  after: number;
  stop(): void;
  problem?: Problem;
}

const STOPPED: Problem = { code: 'CANCELLED', message: 'Stopped.', hint: '' };

export type Chat = ReturnType<typeof useChat>;

/** A filter is answered at once, so it need not wait behind a question. */
export function useChat(onView: (view: View) => unknown) {
  const turns = useLive(deck.turns, ({ kind }) => kind === 'chat_turn');
  const unanswered = useMemo(() => signal<Unanswered[]>([]), []);

  async function say(text: string) {
    const stopped = new AbortController();
    const line = {
      id: crypto.randomUUID(),
      text,
      after: turns.data.peek()?.at(-1)?.id ?? 0,
      stop: () => stopped.abort(),
    };
    const others = () => unanswered.peek().filter(({ id }) => id !== line.id);
    unanswered.value = [...others().filter(({ problem }) => !problem), line];
    try {
      const { view } = await deck.say(text, wanted.peek().project, stopped.signal);
      if (view) onView(view);
      await turns.reload();
      unanswered.value = others();
    } catch (error) {
      // The relay keeps a refusal as a turn, which then takes this line's place.
      await turns.reload();
      unanswered.value = [...others(), { ...line, problem: stopped.signal.aborted ? STOPPED : problemOf(error) }];
    }
  }

  return { turns, unanswered, say };
}
