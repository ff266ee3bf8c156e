import { useLayoutEffect } from 'preact/hooks';
import { Dialog } from '../../../shared/ui/dialog.tsx';
import { focusHeading } from './focus-heading.ts';
import { closeOverlay } from './overlay.ts';
import { Rail, type RailProps } from './rail.tsx';

/** A link to the open view changes nothing, so the shell would not move the focus. */
function onClick({ target }: MouseEvent): void {
  if (target instanceof Element && target.closest('a')?.href === location.href) setTimeout(focusHeading);
}

/** The rail, on a screen too narrow to keep it in view. */
export function MenuDialog(props: RailProps) {
  useLayoutEffect(() => {
    const closed = new AbortController();
    const railIsBack = () => document.querySelector('.shell > .rail')?.checkVisibility();
    addEventListener('resize', () => railIsBack() && closeOverlay(), { signal: closed.signal });
    addEventListener('click', onClick, { capture: true, signal: closed.signal });
    return () => closed.abort();
  }, []);
  return (
    <Dialog label="Menu" class="menu" onClose={closeOverlay}>
      <Rail {...props} />
    </Dialog>
  );
}
