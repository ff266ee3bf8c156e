import type { ComponentChildren } from 'preact';
import './more-below.css';

/** Blank lines can push part of a text out of sight, so that the rest passes for the whole. */
export function MoreBelow({ children }: { children: ComponentChildren }) {
  return (
    <div>
      {children}
      <div class="more-below">
        <p data-tone="warning">There is more below, and a yes covers it.</p>
      </div>
    </div>
  );
}
