import type { Page } from 'puppeteer';
import { DAY, iso } from '../../shared/time.ts';
import { chooseFile, openChip, say, seedDeck, seedUsage } from '../../tests/console/deck.ts';
import { openTab } from '../../tests/console/jobs.ts';
import { pick, press, shows, visit } from '../../tests/console/page.ts';
import type { Machine } from '../../tests/rig/machine.ts';
import type { Relay } from '../../tests/rig/relay.ts';
import { approveNext } from '../../tests/rig/workflows.ts';
import type { Capture } from './capture.ts';

/** Walks through each kind of widget and an action in the chat. It leaves no approval open. */
export async function captureDeck(page: Page, machine: Machine, relay: Relay, capture: Capture): Promise<void> {
  await visit(page, '#/deck');
  await shows(page, 'No projects yet');
  await page.waitForSelector('.widget');
  await capture(page, 'deck-empty');

  seedUsage(machine);
  await seedDeck(machine, relay);
  await shows(page, 'Which search engine', '.widget');
  for (const line of ['costs last 30 days by model', 'tasks p0']) {
    await say(page, line);
    await page.waitForSelector('.working', { hidden: true });
  }
  await say(page, 'restart');
  await approveNext(machine, relay, 'named_action');
  await shows(page, 'Restarted 4 workers', '.outcome');
  await say(page, 'map');
  await page.waitForSelector('.diagram');
  await capture(page, 'deck-map');

  await press(page, 'Component');
  await shows(page, 'Assistant', '.diagram');
  await pick(page, 'Find on the map', 'Orders');
  await page.click('.numbers summary');
  await capture(page, 'deck-components');
  await openChip(page, 'Flows');
  await page.waitForSelector('.pulse');
  await capture(page, 'deck-flow');

  await openChip(page, 'Overview');
  await shows(page, 'Which search engine', '.widget');
  await say(page, 'deploy environment=production');
  await shows(page, 'This needs a passkey', '.chat');
  await capture(page, 'deck');
  await press(page, 'Reject');
  await shows(page, 'Rejected', '.outcome');
}

export async function captureCosts(page: Page, machine: Machine, relay: Relay, capture: Capture): Promise<void> {
  await visit(page, '#/costs');
  await openTab(page, 'Bills');
  const rows = Array.from(
    { length: 28 },
    (_, day) => `${iso(Date.now() - day * DAY).slice(0, 10)},${3 + (day % 5) / 2}`,
  );
  await chooseFile(page, machine, 'hosting.csv', ['date,cost', ...rows, 'soon,4'].join('\n'));
  await press(page, 'Import');
  await shows(page, 'Give --kind');
  await pick(page, 'Kind', 'Cloud bill');
  await press(page, 'Import');
  await approveNext(machine, relay, 'request');
  await shows(page, 'Not imported from hosting.csv');
  await capture(page, 'bills');

  await openTab(page, 'Per user');
  await page.locator('[name="cached_share"]').fill('70');
  await page.locator('[name="price_per_user_usd"]').fill('9');
  await shows(page, 'Margin a month');
  await capture(page, 'per-user');

  await openTab(page, 'Ledger');
  await page.waitForSelector('.cursor');
  await page.focus('.cursor');
  await capture(page, 'costs');
  await press(page, 'Model');
  await page.waitForSelector('.bars');
  await capture(page, 'costs-by-model');
}
