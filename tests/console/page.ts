import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Page } from 'puppeteer';
import { BRIDGEDECK, type Machine } from '../rig/machine.ts';
import { startTmux } from '../rig/tmux.ts';
import { until } from '../rig/until.ts';

export function textOf(page: Page, selector = 'body'): Promise<string> {
  // biome-ignore lint/performance/useDomNodeTextContent: only what a person can see should count.
  return page.$$eval(selector, (all) => all.map((one) => (one instanceof HTMLElement ? one.innerText : '')).join('\n'));
}

/** Waits for text to be visible, and returns all the text around it. */
export function shows(page: Page, text: string, selector = 'body'): Promise<string> {
  async function probe() {
    const shown = await textOf(page, selector);
    return shown.includes(text) && shown;
  }
  return until(probe, { what: `${selector} to show "${text}"`, show: () => textOf(page) });
}

/** Clicks a button by its accessible name, once it accepts presses. */
export function press(page: Page, name: string): Promise<void> {
  return page
    .locator(`::-p-aria([name=${JSON.stringify(name)}][role="button"])`)
    .filter((button) => button.ariaDisabled !== 'true')
    .click();
}

/** Moves within the page. A load would forget the token. */
export async function visit(page: Page, hash: string): Promise<void> {
  await page.evaluate((hash) => {
    location.hash = hash;
  }, hash);
}

export function visitSession(page: Page, key: string): Promise<void> {
  return visit(page, `#/session?${new URLSearchParams({ key })}`);
}

export async function openPalette(page: Page): Promise<void> {
  await page.keyboard.down('Control');
  await page.keyboard.press('k');
  await page.keyboard.up('Control');
  await page.waitForSelector('[role="combobox"]:focus');
}

/** Runs the `bridgedeck approve` command that the card shows, and says yes. */
export async function approveShown(page: Page, machine: Machine, card: string): Promise<void> {
  const id = (await shows(page, ' approve ', `${card} .command`)).trim().split(' ').at(-1) ?? '';
  const terminal = await (await startTmux(machine)).open([...BRIDGEDECK, 'approve', id]);
  await terminal.shows('[y/N]');
  await terminal.press('y', 'Enter');
}

export async function confirmInTerminal(page: Page, machine: Machine): Promise<void> {
  await approveShown(page, machine, '.handoff');
  await shows(page, 'Approved', '[aria-current="step"]');
}

/** Picks an option of the labelled list by its text. */
export async function pick(page: Page, label: string, option: string): Promise<void> {
  const select = `select[aria-label=${JSON.stringify(label)}]`;
  await page.waitForSelector(`${select}:not([aria-busy="true"])`);
  const values = await page.$$eval(
    `${select} option:enabled`,
    (all, text) => all.filter((one) => one.text === text).map(({ value }) => value),
    option,
  );
  if (!values.length) throw new Error(`"${label}" does not offer "${option}".`);
  await page.select(select, ...values);
}

/** Presses a button that saves a file, and gives that file's text. */
export async function downloadBy(page: Page, button: string, machine: Machine, name: string): Promise<string> {
  const session = await page.createCDPSession();
  await session.send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath: machine.home });
  await press(page, button);
  return until(() => readFile(join(machine.home, name), 'utf8').catch(() => ''), { what: `${name} to be saved` });
}
