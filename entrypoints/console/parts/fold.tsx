import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';

interface Props {
  summary: string;
  class?: string;
  children: ComponentChildren;
}

/** A disclosure that renders what it holds only while it is open. */
export function Fold({ summary, class: kind = '', children }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <details class={`fold ${kind}`} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {open && children}
    </details>
  );
}
