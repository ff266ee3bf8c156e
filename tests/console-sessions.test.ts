import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { blockClaim, test } from './console/fixture.ts';
import { openPalette, press, shows, textOf, visit, visitSession } from './console/page.ts';
import { until } from './rig/until.ts';

test('a guess is never shown as a reset time, and a known one ends with no event', async ({ page, relay }) => {
  await visitSession(page, await blockClaim(relay, 'spent', { failure: 'billing_error' }, { provider: 'one' }));
  await shows(page, 'No model switch can help');
  expect(await textOf(page, '[aria-label="Routes"]')).toContain('as a guess, retry in');
  expect(await page.$('.countdown')).toBeNull();

  const limit = { failure: 'rate_limit', retry_after_seconds: 2 };
  await visitSession(page, await blockClaim(relay, 'limited', limit, { provider: 'two' }));
  await shows(page, 'The limit has reset');
  expect(await textOf(page, '.countdown')).toContain('Reset');
  expect(await page.$('.route-obstacle')).toBeNull();
});

test('among 500 sessions, one that blocks comes first, keeps the focus, and can be found', async ({ page, relay }) => {
  const ids = Array.from({ length: 500 }, (_, index) => `job-${index}`);
  for (let start = 0; start < ids.length; start += 50) {
    const batch = ids.slice(start, start + 50);
    await Promise.all(batch.map((id) => relay.ingest({ state: { session_id: id, cwd: `/srv/${id}` } })));
  }
  await shows(page, 'Watching 500 sessions');
  await page.type('[type="search"]', 'job-317');
  await expect.poll(() => page.$$('.session-row')).toHaveLength(1);
  await page.focus('.session-row');

  await blockClaim(relay, 'job-317');
  expect(await shows(page, 'job-317', '.urgent > a:focus')).toContain('unverified');
  expect(await page.title()).toBe('(1) Bridgedeck');

  await openPalette(page);
  await page.keyboard.type('job499');
  await shows(page, 'job-499', '[aria-selected="true"]');
  await page.keyboard.press('Enter');
  await shows(page, 'job-499', 'h1');
  await press(page, 'Dismiss until it does something again');
  await shows(page, 'Watching 499 sessions');
});

test("an agent's text stays text, on a phone and in the downloaded report", async ({ page, relay, machine }) => {
  const hostile = `<img src=x> \u202egnp.exe \`\`\n# [pay](https://example.com) ${'x'.repeat(200)}`;
  await page.setViewport({ width: 390, height: 844 });
  const key = await blockClaim(relay, 'a&b?c#d', { summary: hostile }, { task: hostile });
  const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  await shows(page, '<img src=x> \\u{202e}gnp.exe', '.urgent');
  expect(await overflow()).toBe(0);

  await visitSession(page, key);
  await shows(page, '<img src=x> \\u{202e}gnp.exe', '.events');
  expect(await page.$('main img')).toBeNull();
  expect(await overflow()).toBe(0);

  const client = await page.createCDPSession();
  await client.send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath: machine.project });
  await press(page, 'Incident report');
  await press(page, 'Download');
  const file = await until(() => readdirSync(machine.project).find((name) => name.endsWith('.md')));
  const report = readFileSync(join(machine.project, file), 'utf8');
  expect(report).toContain('- **Message:** ``` <img src=x> \\u{202e}gnp.exe `` # [pay](https://example.com) x');
  expect(report).toContain('`proposed`');
  expect(report.replace(/(`+).+?(?<!`)\1(?!`)/g, '')).not.toMatch(/<img|example\.com/);

  await page.keyboard.press('Escape');
  await press(page, 'Menu');
  await page.locator('dialog a[href="#/replay"]').click();
  await shows(page, 'Replay', 'h1');
  await expect.poll(() => page.$('dialog')).toBeNull();
});

test('older calls can be paged in, and stay when a new one arrives', async ({ page, relay }) => {
  await Promise.all(Array.from({ length: 105 }, () => relay.tool('get_replay', { limit: 1 })));
  const entries = () => page.$$eval('.entry', (all) => all.length);
  await visit(page, '#/activity');
  await press(page, 'Show older');
  await expect.poll(entries).toBe(105);
  await relay.tool('get_routes');
  await expect.poll(entries).toBe(106);

  await page.keyboard.press('?');
  await shows(page, 'Keyboard shortcuts', 'dialog');
});
