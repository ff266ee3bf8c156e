import { signal } from '@preact/signals';
import { useMemo } from 'preact/hooks';
import type { View } from '../../../shared/deck/view.ts';
import { changesCosts, changesDeck, deck } from '../relay/deck.ts';
import { useLive } from '../relay/live.ts';

interface Wanted {
  plan: unknown;
  project: string;
}

/** Outlives the page, so that coming back shows what was left. */
export const wanted = signal<Wanted>({ plan: 'overview', project: '' });

export type Viewscreen = ReturnType<typeof useViewscreen>;

/** The view on show, drawn again whenever what it rests on changes. */
export function useViewscreen() {
  const shown = useMemo(() => signal<{ of: Wanted; view: View }>(), []);
  const { problem, reload } = useLive(
    async () => {
      const of = wanted.peek();
      const view = await deck.view(of.plan, of.project);
      // The person may have asked for another meanwhile.
      if (of === wanted.peek()) shown.value = { of, view };
    },
    (event) => changesDeck(event) || changesCosts(event),
  );

  function ask(change: Partial<Wanted>) {
    wanted.value = { ...wanted.peek(), ...change };
    return reload();
  }

  function show(view: View) {
    const drawing = ask({ plan: view.plan });
    shown.value = { of: wanted.peek(), view };
    return drawing;
  }

  return { shown, problem, reload, ask, show };
}
