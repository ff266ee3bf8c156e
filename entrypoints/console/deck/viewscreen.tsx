import { useLayoutEffect, useRef } from 'preact/hooks';
import { visible } from '../../../shared/text.ts';
import { Badge } from '../../../shared/ui/badge.tsx';
import { sentenceCase } from '../../../shared/ui/format.ts';
import { Loaded } from '../parts/loaded.tsx';
import { type Say, WidgetList } from '../widgets/widget-list.tsx';
import type { Screen } from './screen.ts';

const QUICK_VIEWS = ['overview', 'tasks', 'ideas', 'decisions', 'runs', 'map', 'flows', 'costs', 'actions'];

interface Props {
  screen: Screen;
  /** How many decisions wait for the person. */
  waiting: number;
  onSay: Say;
}

export function ViewscreenPane({ screen: { wanted, shown, drawing, ask }, waiting, onSay }: Props) {
  const element = useRef<HTMLElement>(null);
  const subject = JSON.stringify(shown.value?.of);
  useLayoutEffect(() => {
    // A new view starts at its top, however far down the last one was read.
    if ((element.current?.getBoundingClientRect().top ?? 0) < 0) element.current?.scrollIntoView();
  }, [subject]);
  return (
    <section ref={element} class="viewscreen" aria-label="Viewscreen">
      <nav class="chips row wrap" aria-label="Quick views">
        {QUICK_VIEWS.map((plan) => (
          <button
            key={plan}
            type="button"
            aria-pressed={String(wanted.value.plan) === plan}
            onClick={() => ask({ plan })}
          >
            {sentenceCase(plan)}
            {plan === 'decisions' && waiting > 0 && <b class="count">{waiting}</b>}
          </button>
        ))}
      </nav>
      <Loaded from={{ ...drawing, data: shown }}>
        {({ view: { title, filters, widgets } }) => (
          <>
            <header class="row wrap">
              <h2 class="view-title">{visible(title)}</h2>
              {filters.map((filter) => (
                <Badge key={filter}>{visible(filter)}</Badge>
              ))}
            </header>
            <WidgetList key={subject} widgets={widgets} onSay={onSay} />
          </>
        )}
      </Loaded>
    </section>
  );
}
