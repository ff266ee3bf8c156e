import { SECOND } from '../../../shared/time.ts';
import { bareKey, pressAdvertised } from '../../../shared/ui/keys.ts';
import { go } from '../route.ts';
import { closeOverlay, openOverlay, overlay } from './overlay.ts';
import { KEYED_VIEWS } from './views.ts';

export const PALETTE_KEYS = /Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘ K' : 'Ctrl K';

/** Until then, the next key names a view. */
let goingUntil = 0;

function focusAdvertisedField(event: KeyboardEvent): void {
  const field = document.querySelector<HTMLElement>('[aria-keyshortcuts="/"]');
  if (field) event.preventDefault();
  field?.focus();
}

export function onShortcut(event: KeyboardEvent): void {
  // Autofill sends keydown events that have no key.
  const key = event.key?.toUpperCase();
  const command = event.ctrlKey || event.metaKey;
  if (event.repeat || event.altKey) return;
  if (command && key === 'K' && !event.shiftKey) {
    event.preventDefault();
    if (overlay.value === 'palette') closeOverlay();
    else openOverlay('palette');
    return;
  }
  if (key === 'ESCAPE') closeOverlay();
  if (overlay.value || document.querySelector('dialog:modal')) return;
  const bare = bareKey(event);
  const isGoing = event.timeStamp < goingUntil;
  goingUntil = bare === 'G' ? event.timeStamp + 2 * SECOND : 0;
  if (isGoing) {
    const view = KEYED_VIEWS.find((each) => each.key === bare);
    if (view) go(view.href);
  } else if (bare === '?') openOverlay('shortcuts');
  else if (bare === '/') focusAdvertisedField(event);
  else pressAdvertised(event);
}
