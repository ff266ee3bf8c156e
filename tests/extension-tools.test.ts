import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { EXTENSION_ORIGIN } from '../shared/extension.ts';
import { blockClaim, signIn } from './console/fixture.ts';
import { press, shows, textOf } from './console/page.ts';
import { test } from './extension/fixture.ts';
import { paletteIn } from './extension/rig.ts';
import { statusOf } from './rig/handoffs.ts';
import { proposalFor } from './rig/proposals.ts';
import { until } from './rig/until.ts';

test("the palette opens on another site only when asked, hides from it, and calls the site's tools", async ({
  relay,
  extension,
  shop,
}) => {
  const proposal = await proposalFor(relay, await blockClaim(relay, 'secret-project'));
  const visibleUrls = async () =>
    (await extension.worker()).evaluate(async () => (await chrome.tabs.query({})).map(({ url }) => url));
  expect(await visibleUrls()).not.toContain(shop.url());
  await shop.focus('input');
  await press(await extension.openPopup(shop), 'Command palette').catch(() => {});
  const palette = await paletteIn(shop);
  await shows(palette, 'secret-project');
  const seenByPage = await shop.evaluate(async (origin) => {
    const host = document.documentElement.lastElementChild;
    return [
      host.outerHTML,
      host.shadowRoot,
      frames.length,
      performance.getEntries().some(({ name }) => name.includes(origin)),
    ];
  }, EXTENSION_ORIGIN);
  expect(seenByPage).toEqual(['<div></div>', null, 0, false]);

  await shows(palette, 'find_products');
  await shop.keyboard.type('findprod\n');
  await shows(palette, '<b>Markup</b> stays text', '.tool-form');
  await shop.keyboard.type('tea');
  await palette.type('[name="input:limit"]', '3');
  await palette.type('[name="input:tags"]', '["green"]\n');
  await shows(palette, '"limit": 3', '.tool-result');
  expect(await shop.evaluate('calls')).toEqual([['find_products', { query: 'tea', limit: 3, tags: ['green'] }]]);

  await shop.keyboard.press('Escape');
  await paletteIn(shop);
  await shop.keyboard.press('Escape');
  await shop.waitForSelector('input:focus');

  // Choosing an approval only opens it, in a page that no site can touch.
  await extension.pressPaletteShortcut();
  await paletteIn(shop);
  await shop.keyboard.type(`${proposal.id}\n`);
  const inbox = await extension.browser.waitForTarget((target) => target.url().endsWith(`#${proposal.id}`));
  await shows(await inbox.asPage(), proposal.title);
  expect(await statusOf(relay, proposal.id)).toBe('pending_approval');

  await shop.bringToFront();
  await extension.pressPaletteShortcut();
  await paletteIn(shop);
  await shop.keyboard.type('secret-project blocked\n');
  const opened = await extension.browser.waitForTarget((target) => target.url().includes('/app/'));
  await shows(await opened.asPage(), 'big → mid', '.handoff');
});

test("the harness checks another site's tools, and writes there only when told to", async ({ extension, shop }) => {
  const harness = await extension.openHarness(shop);
  await shows(harness, '4 passed', '[data-tool="find_products"]');
  await harness.locator('[data-tool="place_order"] summary').click();
  expect(await shows(harness, '2 of 4 failed', '[data-tool="place_order"]')).toContain('not among its properties: sku');

  await harness.click('[aria-label="Scenario"] button');
  await harness.click('[data-tool="place_order"] [type="submit"]');
  await harness.click('[data-tool="place_order"] [type="checkbox"]');
  expect(await shop.evaluate('calls')).toEqual([]);
  await harness.click('[data-tool="place_order"] [type="submit"]');
  await shows(harness, 'Answered in');
  expect(await shop.evaluate('calls')).toEqual([['place_order', {}]]);
});

test('the harness runs the smoke scenario on the console, quietly, and exports it', async ({
  machine,
  relay,
  extension,
}) => {
  const page = await extension.browser.newPage();
  await signIn(page, relay);
  const harness = await extension.openHarness(page);
  await press(harness, 'Run');
  await shows(harness, 'the rehearsal session ends');
  expect(await textOf(harness, '.badge')).not.toContain('failed');

  const session = await extension.browser.target().createCDPSession();
  await session.send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath: machine.home });
  await press(harness, 'Export report');
  const report = await until(() => JSON.parse(readFileSync(join(machine.home, 'webmcp-localhost.json'), 'utf8')));
  expect(report).toMatchObject({ page: `http://localhost:${relay.port}/app/`, passed: true, tools: { length: 7 } });
  expect(report.scenario).toContainEqual({
    name: 'get_replay records both refusals',
    problem: null,
    ms: expect.any(Number),
  });
  expect(await extension.notifications()).toEqual([]);
  expect(await relay.sessions()).toEqual([]);
});

test('doctor names a folder that holds the extension', async ({ machine }) => {
  const { checks } = await machine.json('doctor');
  const [, folder] = checks.find(({ name }) => name === 'Extension').detail.split('Load unpacked: ');
  expect(existsSync(join(folder, 'manifest.json'))).toBe(true);
});
