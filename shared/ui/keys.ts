/** The key in capitals, unless it is held down, part of a chord, or typed into a field. */
export function bareKey({ key, repeat, altKey, ctrlKey, metaKey, target }: KeyboardEvent): string | undefined {
  const isTyping = target instanceof Element && target.matches('input, textarea, select, [contenteditable]');
  // Autofill sends keydown events that have no key.
  return repeat || altKey || ctrlKey || metaKey || isTyping ? undefined : key?.toUpperCase();
}

/** A letter presses the button that advertises it, so a key can do only what the page shows. */
export function pressAdvertised(event: KeyboardEvent): void {
  const key = bareKey(event);
  if (key === 'A' || key === 'R') document.querySelector<HTMLElement>(`button[aria-keyshortcuts="${key}"]`)?.click();
}
