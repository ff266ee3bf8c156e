import { bareKey, pressAdvertised } from '../../../shared/ui/keys.ts';
import { closeOverlay, openOverlay, overlay } from './overlay.ts';

export const PALETTE_KEYS = /Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘ K' : 'Ctrl K';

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
  if (bareKey(event) === '?') openOverlay('shortcuts');
  pressAdvertised(event);
}
