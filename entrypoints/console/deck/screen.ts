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
  const drawing = createResource(async () => {
    const of = wanted.peek();
    const view = await deck.view(of.plan, of.project);
    // The person may have asked for another meanwhile.
    if (of === wanted.peek()) shown.value = { of, view };
  });

  function ask(change: Partial<Wanted>) {
    wanted.value = { ...wanted.peek(), ...change };
    return drawing.reload();
  }

  function show(view: View) {
    ask({ plan: view.plan });
    shown.value = { of: wanted.peek(), view };
  }

  return { wanted, shown, drawing, ask, show };
});
