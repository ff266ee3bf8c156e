import type { Page } from 'puppeteer';
import type { Machine } from '../rig/machine.ts';
import { approveAsOwner } from '../rig/owner.ts';
import type { RelayClient } from '../rig/relay.ts';
import { until } from '../rig/until.ts';
import { shows } from './page.ts';

export function openTab(page: Page, name: string): Promise<void> {
  return page.locator(`::-p-aria([name=${JSON.stringify(name)}][role="tab"])`).click();
}

/** Waits for the page to show an action's card, then approves it as a terminal would. */
export async function approveCard(page: Page, machine: Machine, relay: RelayClient, title: string): Promise<void> {
  await shows(page, title, '.request');
  const action = await until(async () => (await relay.overview()).actions.find((one) => one.title.startsWith(title)));
  await approveAsOwner(machine, action);
}
