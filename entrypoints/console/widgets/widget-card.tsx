import type { ComponentChildren } from 'preact';
import type { Widget, Tone as WidgetTone } from '../../../shared/deck/view.ts';
import { visible } from '../../../shared/text.ts';
import type { Tone } from '../../../shared/ui/badge.tsx';

export type WidgetOf<Kind extends Widget['kind']> = Omit<Extract<Widget, { kind: Kind }>, 'kind'>;

export const toneOf = (tone: WidgetTone = 'neutral'): Tone => (tone === 'bad' ? 'danger' : tone);

interface Props {
  title: string;
  /** Stands at the end of the heading's row. */
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function WidgetCard({ title, aside, children }: Props) {
  return (
    <section class="card widget" aria-label={visible(title)}>
      <header class="card-head">
        <h3>{visible(title)}</h3>
        {aside}
      </header>
      {children}
    </section>
  );
}
