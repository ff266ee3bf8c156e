/** Puts the keyboard at the top of the view. One that loads on demand has no heading at first. */
export function focusHeading(): void {
  const origin = document.activeElement;
  const observer = new MutationObserver(tryFocus);
  function tryFocus() {
    const heading = document.querySelector<HTMLElement>('main h1');
    if (!heading) return;
    observer.disconnect();
    // The person may have moved on while it loaded.
    if (document.activeElement !== origin && document.activeElement !== document.body) return;
    heading.tabIndex = -1;
    heading.focus({ preventScroll: true });
  }
  observer.observe(document.body, { childList: true, subtree: true });
  tryFocus();
}
