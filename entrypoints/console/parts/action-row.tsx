import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { actionsBelow } from '../shell/actions-jump.tsx';

/** A card's closing row of buttons. While it is below the fold, the top bar offers a jump to it. */
export function ActionRow({ children }: { children: ComponentChildren }) {
  const element = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const row = element.current;
    if (!row) return;
    // With the margin, a row that has scrolled off the top still counts as reached.
    const observer = new IntersectionObserver(
      (entries) => {
        actionsBelow.value = entries.at(-1)?.isIntersecting ? undefined : row;
      },
      { rootMargin: '100000px 0px -32px' },
    );
    observer.observe(row);
    return () => {
      observer.disconnect();
      actionsBelow.value = undefined;
    };
  }, []);
  return (
    <footer ref={element} class="card-foot row wrap action-row" tabIndex={-1}>
      {children}
    </footer>
  );
}
