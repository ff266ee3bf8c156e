import { browser } from 'wxt/browser';
import { type Link, originAt, relayOf } from './link.ts';
import { sendMessage } from './messages.ts';

export async function activeTabId(): Promise<number | undefined> {
  return (await browser.tabs.query({ active: true, currentWindow: true }))[0]?.id;
}

export const isConsoleOf = ({ port }: Link, url = '') => url.startsWith(`${originAt(port)}/app/`);

/** The port of a console that is open in some tab. */
export async function consolePort(): Promise<number | undefined> {
  const tabs = await browser.tabs.query({ url: 'http://localhost/app/*', title: '*Bridgedeck*' });
  return Number(URL.parse(tabs[0]?.url ?? '')?.port) || undefined;
}

/** Shows `href` in a console that is signed in, in the console's own tab if it has one. */
export async function openConsole(paired: Link, href: string): Promise<void> {
  const signedIn = await relayOf(paired).json<{ url: string }>('links', { body: {} });
  const url = `${signedIn.url}&${new URLSearchParams({ next: href })}`;
  const open = (await browser.tabs.query({})).find((tab) => isConsoleOf(paired, tab.url));
  const tab = await (open ? browser.tabs.update(open.id, { url, active: true }) : browser.tabs.create({ url }));
  if (tab) await browser.windows.update(tab.windowId, { focused: true });
}

export function openPage(path: string): Promise<unknown> {
  return browser.tabs.create({ url: new URL(path, location.href).href });
}

export const openHarness = (tabId: number | undefined) => openPage(`/harness.html?tab=${tabId ?? ''}`);

/** Not every window can show a popup, so a tab stands in. */
export async function openInbox(): Promise<void> {
  await browser.action.openPopup().catch(() => openPage('/popup.html?tab'));
}

/** The script enters a page only now, under the access that the shortcut or the click on the toolbar has granted. */
export async function togglePalette(tabId: number): Promise<void> {
  if (await sendMessage('togglePalette', undefined, { tabId, frameId: 0 }).catch(() => false)) return;
  await browser.scripting.executeScript({ target: { tabId }, files: ['/content-scripts/palette.js'] });
}
