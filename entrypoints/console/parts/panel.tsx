import type { ComponentChildren } from 'preact';

interface Props {
  title: string;
  /** Stands at the end of the heading's row. */
  aside?: ComponentChildren;
  foot?: ComponentChildren;
  children: ComponentChildren;
}

export function Panel({ title, aside, foot, children }: Props) {
  return (
    <section class="card" aria-label={title}>
      <header class="card-head">
        <h2>{title}</h2>
        {aside}
      </header>
      <div class="card-body">{children}</div>
      {foot}
    </section>
  );
}
