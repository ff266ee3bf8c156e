import type { Page, Viewport } from 'puppeteer';

/** Called at each stop of the tour. */
export type Capture = (page: Page, view: string) => Promise<void>;

export const DESKTOP = { width: 1440, height: 900 };
export const PHONE = { width: 390, height: 844 };

/** In an order that changes one thing at a time, as each change redraws the page. */
const LOOKS = [
  [PHONE, 'dark'],
  [PHONE, 'light'],
  [DESKTOP, 'light'],
  [DESKTOP, 'dark'],
] as const;

/** Resolves once the page has come to rest in that look. */
export async function setLook(page: Page, viewport: Viewport, theme: string): Promise<void> {
  await Promise.all([
    page.viewport() === viewport || page.setViewport(viewport),
    page.mouse.move(0, 0),
    page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: theme }]),
  ]);
  await page.evaluate(async () => {
    scrollTo(0, 0);
    await new Promise(requestAnimationFrame);
    for (const animation of document.getAnimations()) animation.cancel();
  });
}

export async function inEveryLook(page: Page, look: (width: number, theme: string) => Promise<unknown>): Promise<void> {
  for (const [viewport, theme] of LOOKS) {
    await setLook(page, viewport, theme);
    await look(viewport.width, theme);
  }
}
