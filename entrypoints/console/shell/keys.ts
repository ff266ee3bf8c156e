import { closeOverlay, openOverlay, overlay } from './overlay.ts';

export const PALETTE_KEYS = /Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘ K' : 'Ctrl K';

function isTyping(target: EventTarget | null): boolean {
  return target instanceof Element && target.matches('input, textarea, select, [contenteditable]');
}

/** A letter presses the button that advertises it, so a key can do only what the page shows. */
function pressButtonFor(key: string): void {
  document.querySelector<HTMLElement>(`button[aria-keyshortcuts="${key}"]`)?.click();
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
  if (command || overlay.value || isTyping(event.target)) return;
  if (key === '?') openOverlay('shortcuts');
  if (key === 'A' || key === 'R') pressButtonFor(key);
}
