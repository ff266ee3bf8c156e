import { expect } from 'vitest';
import { enrol } from './console/authenticator.ts';
import { DECK_CONFIG, openChip, report, say, seedDeck } from './console/deck.ts';
import { signIn } from './console/fixture.ts';
import { approveCard } from './console/jobs.ts';
import { downloadBy, pick, press, shows, textOf, visit } from './console/page.ts';
import { test as extensionTest } from './extension/fixture.ts';
import { startAnthropicMock } from './rig/anthropic/mock.ts';
import { say as answer } from './rig/anthropic/replies.ts';
import { installClaudeCode } from './rig/claude-code.ts';
import { writeConfig } from './rig/jobs.ts';
import { startRelay } from './rig/relay.ts';
import { until } from './rig/until.ts';

const test = extensionTest.extend({
  async relay({ machine }, use) {
    writeConfig(machine, DECK_CONFIG);
    await use(await startRelay(machine, ['--no-desktop-notify']));
  },
});

const focusedText = (page) => page.evaluate(() => document.activeElement?.textContent);

test("the deck follows agents' reports without losing a toggle or the focus, and shows their words as text", async ({
  page,
  machine,
  relay,
}) => {
  await seedDeck(machine, relay);
  await shows(page, '1', '.rail [href="#/deck"] .count');
  await shows(page, '1 thing needs you', 'h1');
  await page.keyboard.type('gd');
  await page.waitForSelector('.deck-page h1:focus');
  await press(page, 'Postgres');
  await approveCard(page, machine, relay, '');
  await shows(page, 'Approved', '.outcome');
  await page.waitForSelector('.rail [href="#/deck"] .count', { hidden: true });

  await page.keyboard.type('/map\n');
  await shows(page, 'Mobile app', '.node[data-status="planned"]');
  await press(page, 'Today');
  await until(async () => !(await textOf(page, '.diagram')).includes('Mobile app'));
  const name = '<img src=x> "Mail"';
  await report(relay, 'component', {
    name,
    parent: 'Shop',
    level: 'container',
    paths: ['src/api'],
    uses: ['Database'],
  });
  expect(await shows(page, name, '.diagram')).not.toContain('Mobile app');
  expect(await focusedText(page)).toBe('Today');
  expect(await page.$('.viewscreen img')).toBeNull();

  await openChip(page, 'Flows');
  await press(page, 'Play');
  await expect.poll(() => textOf(page)).toMatch(/Step [2-4] of 4/);
  await press(page, 'Pause');
  await page.click('.flow-steps li:nth-child(3) button');
  await shows(page, 'Card processor', '.node[data-marked="true"]');
  const [edge, pulse] = await page.evaluate(() => {
    const path = document.querySelector('.link[data-lit="true"] path');
    const end = path.getPointAtLength(path.getTotalLength()).matrixTransform(path.getScreenCTM());
    const dot = document.querySelector('.pulse');
    for (const animation of dot.getAnimations()) animation.finish();
    const { x, y, width, height } = dot.getBoundingClientRect();
    return [
      [end.x, end.y],
      [x + width / 2, y + height / 2],
    ];
  });
  expect(pulse).toEqual(edge.map((value) => expect.closeTo(value, 0)));

  const exported = (route: string) => relay.get(`/relay/api/deck/projects/shop/${route}`);
  expect(await downloadBy(page, 'BRIDGE.md', machine, 'BRIDGE.md')).toContain('```mermaid');
  expect(JSON.parse(await downloadBy(page, 'JSON', machine, 'shop.json')).tasks).toEqual(
    (await exported('export')).body.tasks,
  );
});

test('on a phone, any of a hundred components can be found and brought into view', async ({
  tab: page,
  machine,
  relay,
}) => {
  await seedDeck(machine, relay);
  for (let part = 0; part < 100; part++) {
    const uses = part < 3 ? [] : [`Part ${Math.floor(part / 3) - 1}`, `Part ${(part * 7) % (part - 1)}`];
    await report(relay, 'component', {
      name: `Part ${part}`,
      parent: part % 2 ? 'API' : 'Web app',
      uses: [...new Set(uses)],
    });
  }
  await page.setViewport({ width: 390, height: 844 });
  await page.emulateMediaFeatures([{ name: 'prefers-reduced-motion', value: 'reduce' }]);
  await signIn(page, relay);
  await visit(page, '#/deck');
  await openChip(page, 'Map');
  await press(page, 'Component');
  await shows(page, 'Part 99', '.diagram');
  await press(page, 'Fit to view');
  await until(() => page.$eval('.viewport > section', (view) => view.scrollHeight === view.clientHeight));
  await pick(page, 'Find on the map', 'Part 99');
  await expect
    .poll(async () => (await textOf(page, '.node strong')).split('\n').sort())
    .toEqual(['API', 'Part 32', 'Part 7', 'Part 99', 'Shop', 'Web app']);
  await shows(page, 'Part 32', '.map-detail .facts');
  await page.$eval('.viewport', (viewport) => viewport.scrollIntoView());
  expect(await (await page.$('.node[data-marked="true"]'))?.isIntersectingViewport({ threshold: 1 })).toBe(true);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await press(page, 'Show the whole map');
  await shows(page, 'Part 98', '.diagram');
});

test("an agent's action runs from the inbox by passkey, or from the popup, and the chat shows its output", async ({
  page,
  inbox,
  machine,
  relay,
}) => {
  await report(relay, 'request_action', { action: 'restart' });
  await visit(page, '#/deck');
  await shows(page, 'Run restart', '.chat .request');
  await press(inbox, 'Approve and run A');
  expect(await shows(page, 'Restarted 4 workers', '.outcome')).toContain('Succeeded');

  await enrol(page, machine, relay);
  const { action_id } = await report(relay, 'request_action', {
    action: 'deploy',
    parameters: { environment: 'staging' },
  });
  await visit(page, '#/');
  await press(page, 'Approve and run A');
  await press(page, 'Use passkey');
  const ended = await report(relay, 'request_action', { action_id, wait_seconds: 30 });
  expect(ended).toMatchObject({ status: 'succeeded', output: 'Release 142 is live on staging' });
});

test('a slow question does not hold up a filter, and stopping it cancels its job', async ({ tab, machine }) => {
  const never = new Promise<void>(() => {});
  await using api = await startAnthropicMock(() => ({ ...answer('Thinking'), held: never }));
  installClaudeCode(machine, api);
  const relay = await startRelay(machine, ['--no-desktop-notify']);
  await signIn(tab, relay);
  await visit(tab, '#/deck');
  await say(tab, 'Which of our plans worries you most?');
  await shows(tab, 'Working on it', '.chat');
  await say(tab, 'ideas');
  await shows(tab, 'Ideas', '.view-title');

  await press(tab, 'Stop');
  await shows(tab, 'The question was withdrawn', '.chat');
  expect(await textOf(tab, '.chat')).not.toContain('Working on it');
  await expect.poll(async () => (await relay.get('/v1/bridge/jobs')).body.jobs).toMatchObject([{ status: 'canceled' }]);
});
