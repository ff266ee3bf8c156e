import type { Page } from 'puppeteer';
import type { DemoDriver, PageTools } from '../../shared/smoke/driver.ts';
import { callPageTool, listPageTools } from './browser.ts';

export function toolsOf(page: Page): PageTools {
  return { listTools: () => listPageTools(page), callTool: (name, input) => callPageTool(page, name, input) };
}

export function isDemo(page: Page): Promise<boolean> {
  return page.evaluate(() => 'bridgedeckDemo' in document.documentElement.dataset);
}

/** Does the person's part by the page's own controls. */
export function demoDriver(page: Page): DemoDriver {
  const button = (name: string) => `::-p-aria([name=${JSON.stringify(name)}][role="button"])`;
  const gone = (selector: string) => page.waitForSelector(selector, { hidden: true });

  // Clicked in the page: the dock opens and closes by itself, which would move a button from under a pointer.
  async function press(selector: string): Promise<void> {
    const found = await page
      .locator(selector)
      .filter(({ ariaDisabled }) => ariaDisabled !== 'true')
      .waitHandle();
    await found.evaluate((element) => element instanceof HTMLElement && element.click());
  }

  return {
    ...toolsOf(page),
    async reset(key) {
      const before = await page.waitForSelector('.shell');
      await press(button('Reset the demo'));
      await page.waitForFunction((shell) => !shell?.isConnected, {}, before);
      await page.goto(new URL(`#/session?${new URLSearchParams({ key })}`, page.url()).href);
    },
    approve: (id, revision) => press(`[data-action="${id}"][data-revision="${revision}"] ${button('Yes')}`),
    async editNote(note) {
      // Until the card shows the approval, it may still be showing the proposal that this one replaced.
      await page.waitForSelector('.handoff [aria-current="step"]::-p-text(Approved)');
      await page.locator('.handoff textarea').fill(note);
      await press(button('Save note'));
      await gone(button('Save note'));
    },
    async resume() {
      await press(button('Resume in a new terminal'));
      await gone(button('Resume in a new terminal'));
    },
  };
}
