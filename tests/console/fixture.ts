import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser, Page } from 'puppeteer';
import { test as base, expect } from 'vitest';
import { launchBrowser } from '../../scripts/lib/browser.ts';
import { Machine } from '../rig/machine.ts';
import { type Relay, startRelay } from '../rig/relay.ts';
import { shows } from './page.ts';

interface Fixtures {
  browser: Browser;
  machine: Machine;
  relay: Relay;
  /** A blank tab. The test fails if the page throws or breaks the CSP. */
  tab: Page;
  /** The same tab, signed in and live. */
  page: Page;
}

export const test = base.extend<Fixtures>({
  browser: [
    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's dependencies from this pattern.
    async ({}, use) => {
      await using browser = await launchBrowser();
      await use(browser);
    },
    { scope: 'file' },
  ],
  // biome-ignore lint/correctness/noEmptyPattern: as above.
  async machine({}, use) {
    await using machine = new Machine();
    // The relay only polls for this folder until it exists.
    mkdirSync(join(machine.claudeDir, 'projects'), { recursive: true });
    await use(machine);
  },
  async relay({ machine }, use) {
    await use(await startRelay(machine, ['--no-desktop-notify']));
  },
  async tab({ browser }, use) {
    await using tab = await browser.newPage();
    const faults: string[] = [];
    tab.on('pageerror', (error) => faults.push(String(error)));
    tab.on('console', (message) => message.text().includes('Content Security Policy') && faults.push(message.text()));
    await use(tab);
    expect(faults).toEqual([]);
  },
  async page({ relay, tab }, use) {
    await signIn(tab, relay);
    await use(tab);
  },
});

export async function signIn(tab: Page, relay: Relay): Promise<void> {
  await tab.goto(relay.link);
  await shows(tab, 'Live', '.top-bar');
}

/** Reports a claimed session on the model `big`, stopped by `failure`, and returns its key. */
export async function blockClaim(relay: Relay, id: string, failure: object = {}, state: object = {}): Promise<string> {
  await relay.ingest({
    state: { session_id: id, cwd: `/srv/${id}`, model: 'big', models: ['big', 'mid', 'small'], ...state },
    event: { session_id: id, kind: 'failure', failure: 'overloaded', summary: '529 from upstream', ...failure },
  });
  return `claim:${id}`;
}
