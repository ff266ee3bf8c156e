// Takes the README's picture from a real relay that watches made-up sessions. Build first.
// Given a folder, it also writes every view there, at 1440 and 390 px, light and dark.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'puppeteer';
import { HOUR, MINUTE, SECOND } from '../shared/time.ts';
import { confirmInTerminal, openPalette, press, shows, visit, visitSession } from '../tests/console/page.ts';
import { Transcript } from '../tests/console/transcript.ts';
import { CHECKOUT, Machine } from '../tests/rig/machine.ts';
import { type Relay, startRelay } from '../tests/rig/relay.ts';
import { callPageTool, launchBrowser } from './lib/browser.ts';

const OPUS = 'claude-opus-5-6';
const SONNET = 'claude-sonnet-5-6';
const VIEWPORTS = [
  { width: 1440, height: 900 },
  { width: 390, height: 1200 },
];
const [folder] = process.argv.slice(2);

function setTheme(page: Page, value: string): Promise<void> {
  return page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value }]);
}

async function capture(page: Page, view: string): Promise<void> {
  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  for (const viewport of VIEWPORTS) {
    await page.setViewport(viewport);
    for (const theme of ['light', 'dark']) {
      await setTheme(page, theme);
      await page.evaluate(() => Promise.allSettled(document.getAnimations().map(({ finished }) => finished)));
      await page.screenshot({ path: join(folder, `${view}-${viewport.width}-${theme}.png`) });
    }
  }
  await page.setViewport(VIEWPORTS[0] ?? null);
}

function writeTranscripts(machine: Machine): Transcript {
  const start = (project: string, age: number, task: string) =>
    Object.assign(new Transcript(machine, `/home/dev/${project}`), { age }).prompt(task);
  start('docs-site', 8 * MINUTE, 'Fix the broken anchors in the API reference').answer(SONNET, 'Fixed 14.', 38_200);
  start('search', 20 * SECOND, 'Profile the slow facet query').useTool(
    SONNET,
    'Bash',
    { command: 'make bench' },
    91_400,
  );
  start('mobile', 2 * MINUTE, 'Move the settings screen to the new router').useTool(SONNET, 'Read', {}, 264_000);

  const checkout = start('checkout', 7 * MINUTE, 'Make refunds idempotent and cover the retry path with tests');
  checkout.age = 5 * MINUTE;
  checkout.useTool(OPUS, 'Edit', { file_path: 'src/refunds/create.ts' }, 388_000);
  checkout.age = 3 * MINUTE;
  checkout.useTool(OPUS, 'Bash', { command: 'npm test -- refunds' }, 412_000);
  checkout.age = 0;
  return checkout.overload();
}

async function reportOtherAgents(relay: Relay): Promise<void> {
  const state = { model: 'gpt-5.6-sol', provider: 'openai', models: ['gpt-5.6-sol', 'gpt-5.6-terra'], billing: 'flat' };
  const limit = { failure: 'rate_limit', summary: '429 after 3 retries', retry_after_seconds: (2.3 * HOUR) / SECOND };
  await relay.ingest({
    state: { ...state, session_id: 'etl-7', cwd: '/home/dev/warehouse', task: 'Backfill the orders table' },
    event: { kind: 'failure', ...limit },
  });
}

await using machine = new Machine();
mkdirSync(join(machine.claudeDir, 'projects'), { recursive: true });
const relay = await startRelay(machine, ['--no-desktop-notify']);
await using browser = await launchBrowser();
const page = await browser.newPage();

await page.goto(`${relay.url}/app/`);
await shows(page, 'Connect to Bridgedeck');
await capture(page, 'gate');
await page.goto(relay.link);
await shows(page, 'No sessions yet');
await capture(page, 'first-run');

const checkout = writeTranscripts(machine);
await reportOtherAgents(relay);
await shows(page, 'Watching 5 sessions');
await shows(page, 'Continue checkout');
await capture(page, 'sessions');

await visitSession(page, 'claim:etl-7');
await shows(page, 'No model switch can help');
await capture(page, 'no-switch');

await visitSession(page, checkout.key);
await shows(page, 'Pending approval');
await setTheme(page, 'dark');
await page.setViewport({ width: 1440, height: 1080, deviceScaleFactor: 1.5 });
await page.evaluate(() => Promise.allSettled(document.getAnimations().map(({ finished }) => finished)));
await page.screenshot({ path: join(CHECKOUT, 'docs/images/console.png') });

await press(page, 'Approve and resume');
await shows(page, 'Confirm in the terminal');
await capture(page, 'session');

await confirmInTerminal(page, machine);
await press(page, 'Continue');
await shows(page, 'Ready to resume');
await capture(page, 'resume');

await press(page, 'Incident report');
await shows(page, 'Copy Markdown');
await capture(page, 'report');
await page.keyboard.press('Escape');

await callPageTool(page, 'get_session');
await callPageTool(page, 'get_routes');
await callPageTool(page, 'prepare_handoff', { target: OPUS, reason: 'Try the same model again' });
await visit(page, '#/activity');
await shows(page, 'prepare_handoff');
await page.click('.entry summary');
await shows(page, 'Output');
await capture(page, 'activity');

await visit(page, '#/replay');
await shows(page, 'Approval requested');
await capture(page, 'replay');

await openPalette(page);
await capture(page, 'palette');
