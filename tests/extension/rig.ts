import { join } from 'node:path';
import type { Browser, Page, Target, WebWorker } from 'puppeteer';
import type { browser as extensionApi } from 'wxt/browser';
import { launchBrowser } from '../../scripts/lib/browser.ts';
import { EXTENSION_ID, EXTENSION_ORIGIN } from '../../shared/extension.ts';
import { press, shows } from '../console/page.ts';
import { CHECKOUT, type Machine } from '../rig/machine.ts';
import { approveAsOwner } from '../rig/owner.ts';
import type { RelayClient } from '../rig/relay.ts';
import { until } from '../rig/until.ts';

/** In code that is evaluated inside the extension. */
declare const chrome: typeof extensionApi;

const isWorker = (target: Target) => target.url() === `${EXTENSION_ORIGIN}/background.js`;

/** A browser with the built extension loaded. */
export class ExtensionRig {
  readonly browser: Browser;

  constructor(browser: Browser) {
    this.browser = browser;
  }

  worker(): Promise<WebWorker> {
    return until(async () => {
      const worker = await this.browser.targets().find(isWorker)?.worker();
      return (await worker?.evaluate(() => chrome.commands.onCommand.hasListeners())) && worker;
    });
  }

  async badge(): Promise<string> {
    return (await this.worker()).evaluate(() => chrome.action.getBadgeText({}));
  }

  /** The ids of those on show. */
  async notifications(): Promise<string[]> {
    return Object.keys(await (await this.worker()).evaluate(() => chrome.notifications.getAll()));
  }

  async #pageOpenedBy(path: string, open: () => Promise<unknown>): Promise<Page> {
    const before = new Set(this.browser.targets());
    await open();
    const isIt = (target: Target) => !before.has(target) && target.url().startsWith(EXTENSION_ORIGIN + path);
    return (await this.browser.waitForTarget(isIt)).asPage();
  }

  /** The real popup. Given a tab, as by a press of the toolbar button there, which grants `activeTab`. */
  openPopup(over?: Page): Promise<Page> {
    return this.#pageOpenedBy('/popup.html', async () => {
      const extension = (await this.browser.extensions()).get(EXTENSION_ID);
      if (over && extension) await over.triggerExtensionAction(extension);
      else await (await this.worker()).evaluate(() => chrome.action.openPopup());
    });
  }

  /** The popup's page in a tab, which stays open when it loses the focus. */
  async openInbox(): Promise<Page> {
    const page = await this.browser.newPage();
    await page.goto(`${EXTENSION_ORIGIN}/popup.html?tab`);
    return page;
  }

  async openHarness(over: Page): Promise<Page> {
    const popup = await this.openPopup(over);
    // The popup closes under the click.
    return this.#pageOpenedBy('/harness.html', () => press(popup, "Check this page's WebMCP tools").catch(() => {}));
  }

  /** Keys sent by a debugger never reach an extension's commands, so this raises the command's event, and says when. */
  async pressPaletteShortcut(): Promise<number> {
    return (await this.worker()).evaluate(async () => {
      const [tab] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
      const pressed = Date.now();
      Reflect.get(chrome.commands.onCommand, 'dispatch').call(chrome.commands.onCommand, 'palette', tab);
      return pressed;
    });
  }

  /** Pairs, with the terminal's yes sent over the relay's socket. */
  async pair(machine: Machine, relay: RelayClient): Promise<void> {
    await using inbox = await this.openInbox();
    await connect(inbox, relay);
    await approveAsOwner(
      machine,
      await until(async () => (await relay.overview()).actions.find((action) => action.kind === 'enrol')),
    );
    await shows(inbox, 'Paired with');
    await until(async () => (await this.badge()) !== 'off');
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.browser.close();
  }
}

export async function launchWithExtension(): Promise<ExtensionRig> {
  const browser = await launchBrowser({
    pipe: true,
    enableExtensions: true,
    defaultViewport: null,
    args: ['--screen-info={1440x1000}', '--window-size=1440,1000'],
  });
  await browser.installExtension(join(CHECKOUT, 'dist/extension'));
  return new ExtensionRig(browser);
}

/** The port is always typed, as the default one may be another program's. */
export async function connect(popup: Page, { port }: RelayClient): Promise<void> {
  await popup.locator('#port').fill(String(port));
  await until(() => popup.$eval('input', (input, port) => input.value === String(port), port));
  await press(popup, 'Connect');
}

export function paletteIn(page: Page) {
  return until(async () => {
    const frame = page.frames().find((frame) => frame.url().endsWith('/palette-frame.html'));
    return (await frame?.$('[role="combobox"]:focus')) && frame;
  });
}

/** Evaluates an expression in the world of the extension's content script, once that is in the page. */
export async function asContentScript(page: Page, expression: string): Promise<unknown> {
  const session = await page.createCDPSession();
  const world = Promise.withResolvers<number>();
  session.on('Runtime.executionContextCreated', ({ context }) => {
    if (context.origin === EXTENSION_ORIGIN && context.auxData?.type === 'isolated') world.resolve(context.id);
  });
  await session.send('Runtime.enable');
  const options = { expression, contextId: await world.promise, awaitPromise: true, returnByValue: true };
  const { result, exceptionDetails } = await session.send('Runtime.evaluate', options);
  await session.detach();
  if (exceptionDetails) throw new Error(exceptionDetails.exception?.description);
  return result.value;
}
