import { signal } from '@preact/signals';
import { problemOf } from '../../../shared/client/connection.ts';
import { createResource } from '../../../shared/client/resource.ts';
import type { Problem } from '../../../shared/refusal.ts';
import { deck } from '../relay/deck.ts';
import { perSignIn, useKeptCurrent } from '../relay/live.ts';
import type { Screen } from './screen.ts';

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

/** A question goes on while the person looks at another view. */
const theChat = perSignIn(() => ({ turns: createResource(deck.turns), unanswered: signal<Unanswered[]>([]) }));

export type Chat = ReturnType<typeof useChat>;

/** A filter is answered at once, so it need not wait behind a question. */
export function useChat({ wanted, show }: Screen) {
  const { turns, unanswered } = theChat();
  useKeptCurrent(turns, ({ kind }) => kind === 'chat_turn');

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
      if (view) show(view);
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
