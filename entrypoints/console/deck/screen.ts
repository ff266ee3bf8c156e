import { signal } from '@preact/signals';
import { createResource } from '../../../shared/client/resource.ts';
import type { View } from '../../../shared/deck/view.ts';
import { deck } from '../relay/deck.ts';
import { perSignIn } from '../relay/live.ts';

interface Wanted {
  plan: unknown;
  project: string;
}

export type Screen = ReturnType<typeof theScreen>;

/** What the viewscreen should show, and what it does. `drawing` draws it again from today's data. */
export const theScreen = perSignIn(() => {
  const wanted = signal<Wanted>({ plan: 'overview', project: '' });
  const shown = signal<{ of: Wanted; view: View }>();
  // A slow view, such as the first count of costs, must not hold up the one that is asked for next.
  let replaced = new AbortController();
  const drawing = createResource(async () => {
    const [of, until] = [wanted.peek(), replaced.signal];
    try {
      const view = await deck.view(of.plan, of.project, until);
      if (!until.aborted) shown.value = { of, view };
    } catch (error) {
      if (!until.aborted) throw error;
    }
  });

  function ask(change: Partial<Wanted>) {
    replaced.abort();
    replaced = new AbortController();
    wanted.value = { ...wanted.peek(), ...change };
    return drawing.reload();
  }

  function show(view: View) {
    ask({ plan: view.plan });
    shown.value = { of: wanted.peek(), view };
  }

  return { wanted, shown, drawing, ask, show };
});
