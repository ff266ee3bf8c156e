import type { Page } from 'puppeteer';
import { test as consoleTest } from '../console/fixture.ts';
import { type ExtensionRig, launchWithExtension } from './rig.ts';
import { startShop } from './shop.ts';

interface Fixtures {
  /** Paired with `relay`. */
  extension: ExtensionRig;
  inbox: Page;
  shop: Page;
}

export const test = consoleTest.extend<Fixtures>({
  async extension({ machine, relay }, use) {
    await using extension = await launchWithExtension();
    await extension.pair(machine, relay);
    await use(extension);
  },
  async inbox({ extension }, use) {
    await use(await extension.openInbox());
  },
  async shop({ extension }, use) {
    await using site = await startShop();
    const page = await extension.browser.newPage();
    await page.goto(site.url);
    await use(page);
  },
});
