import { useLayoutEffect } from 'preact/hooks';
import type { Overview } from '../../../shared/api.ts';
import { Dialog } from '../../../shared/ui/dialog.tsx';
import { closeOverlay } from './overlay.ts';
import { Rail } from './rail.tsx';

/** A view that loads on demand has no heading at first. */
function focusHeading(): void {
  const observer = new MutationObserver(tryFocus);
  function tryFocus() {
    const heading = document.querySelector<HTMLElement>('main h1');
    if (!heading) return;
    observer.disconnect();
    heading.tabIndex = -1;
    heading.focus();
  }
  observer.observe(document.body, { childList: true, subtree: true });
  tryFocus();
}

function onClick({ target }: MouseEvent): void {
  const link = target instanceof Element && target.closest('a');
  if (!link) return;
  const afterRender = () => setTimeout(focusHeading);
  if (link.href === location.href) afterRender();
  else addEventListener('hashchange', afterRender, { once: true });
}

/** The rail, on a screen too narrow to keep it in view. */
export function MenuDialog({ overview }: { overview: Overview | undefined }) {
  useLayoutEffect(() => {
    const closed = new AbortController();
    const railIsBack = () => document.querySelector('.shell > .rail')?.checkVisibility();
    addEventListener('resize', () => railIsBack() && closeOverlay(), { signal: closed.signal });
    addEventListener('click', onClick, { capture: true, signal: closed.signal });
    return () => closed.abort();
  }, []);
  return (
    <Dialog label="Menu" class="menu" onClose={closeOverlay}>
      <Rail overview={overview} />
    </Dialog>
  );
}
