import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { HOUR, SECOND } from '../../shared/time.ts';
import { DECK_CONFIG } from '../../tests/console/deck.ts';
import {
  approveShown,
  confirmInTerminal,
  openPalette,
  pick,
  press,
  shows,
  visit,
  visitSession,
} from '../../tests/console/page.ts';
import { reportUsage } from '../../tests/console/transcript.ts';
import { startAnthropicMock } from '../../tests/rig/anthropic/mock.ts';
import { overloaded } from '../../tests/rig/anthropic/replies.ts';
import { installClaudeCode } from '../../tests/rig/claude-code.ts';
import { installCodex } from '../../tests/rig/codex.ts';
import { writeConfig } from '../../tests/rig/jobs.ts';
import { Machine } from '../../tests/rig/machine.ts';
import { startOpenAiMock } from '../../tests/rig/openai/mock.ts';
import { say, withUsage } from '../../tests/rig/openai/replies.ts';
import { type Relay, startRelay } from '../../tests/rig/relay.ts';
import { captureAccess } from './access-views.ts';
import { captureClaudeCode } from './agent-views.ts';
import { callPageTool, launchBrowser } from './browser.ts';
import { type Capture, DESKTOP, PHONE } from './capture.ts';
import { captureCosts, captureDeck } from './deck-views.ts';
import { captureJobs } from './job-views.ts';
import { capturePopup } from './popup-views.ts';
import { startWorkday } from './workday.ts';
import { captureWorkflows } from './workflow-views.ts';

const OPUS = 'claude-opus-5-6';
const RESET = Date.now() + 2.7 * HOUR;

async function reportOtherAgents(relay: Relay): Promise<void> {
  const state = { model: 'gpt-5.6-sol', provider: 'openai', models: ['gpt-5.6-sol', 'gpt-5.6-terra'], billing: 'flat' };
  const limit = { failure: 'rate_limit', summary: '429 after 3 retries', retry_after_seconds: (2.3 * HOUR) / SECOND };
  await relay.ingest({
    state: { ...state, session_id: 'etl-7', cwd: '/home/dev/warehouse', task: 'Backfill the orders table' },
    event: { kind: 'failure', ...limit },
  });
}

/** Brings up every view of the console and the popup, on a real relay that watches made-up work. */
export async function tour(capture: Capture): Promise<void> {
  await using anthropic = await startAnthropicMock(overloaded);
  await using openai = await startOpenAiMock(() => withUsage(say('Fixed 14.'), 23, new Date(Date.now() + 4 * HOUR)));
  await using machine = new Machine();
  installClaudeCode(machine, anthropic, 'subscription');
  const codex = installCodex(machine, openai, 'subscription');
  mkdirSync(join(machine.claudeDir, 'projects'), { recursive: true });
  writeConfig(machine, DECK_CONFIG);
  const relay = await startRelay(machine, ['--no-desktop-notify']);
  await using browser = await launchBrowser();
  const page = await browser.newPage();

  await page.goto(`${relay.url}/app/`);
  await shows(page, 'Connect to Bridgedeck');
  await capture(page, 'gate');
  await page.goto(relay.link);
  await shows(page, 'No sessions yet');
  await capture(page, 'first-run');

  await visit(page, '#/limits');
  await shows(page, 'No reading yet');
  await capture(page, 'limits-empty');

  const { checkout, search, mobile } = startWorkday(machine);
  const docs = join(machine.home, 'docs-site');
  mkdirSync(docs);
  await codex.exec('Fix the broken anchors in the API reference', ['--cd', docs]);
  await relay.session({ id: checkout.id });
  await reportUsage(machine, checkout, 96, 82, RESET);
  await shows(page, '96% used');
  await pick(page, 'Continue on', 'Codex');
  await press(page, 'Propose grant');
  await press(page, 'Approve A');
  await shows(page, 'Confirm in the terminal');
  await capture(page, 'grant');
  await approveShown(page, machine, '.request');
  await shows(page, 'Revoke');
  await shows(page, '23% used');
  await capture(page, 'limits');

  await visit(page, '#/');
  for (const transcript of [checkout, search, mobile]) transcript.hitLimit(RESET);
  await reportUsage(machine, checkout, 100, 83, RESET);
  await reportOtherAgents(relay);
  await shows(page, 'Continue 3 sessions');
  await pick(page, 'Target for mobile', 'Wait for the reset');
  await capture(page, 'group');

  await visitSession(page, 'claim:etl-7');
  await shows(page, 'No model switch can help');
  await capture(page, 'no-switch');

  await visitSession(page, mobile.key);
  await press(page, 'Approve A');
  await confirmInTerminal(page, machine);
  await press(page, 'Schedule it');
  await shows(page, 'Starts at the reset');
  await capture(page, 'scheduled');
  await visit(page, '#/');
  await shows(page, 'Scheduled');
  await capture(page, 'sessions');

  await visitSession(page, checkout.key);
  await shows(page, 'Carried');
  await capture(page, 'handoff');

  await press(page, 'Approve and resume');
  await shows(page, 'Confirm in the terminal');
  await capture(page, 'session');

  await confirmInTerminal(page, machine);
  await press(page, 'Continue');
  await shows(page, 'Ready to resume');
  await capture(page, 'resume');

  await visit(page, '#/');
  await shows(page, 'Open the handoff');
  await capture(page, 'standing');
  await visitSession(page, checkout.key);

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
  await page.keyboard.press('Escape');
  await page.keyboard.press('?');
  await shows(page, 'Show this list');
  await capture(page, 'shortcuts');
  await page.keyboard.press('Escape');
  await press(page, 'WebMCP · 7 tools');
  await shows(page, 'get_session', 'dialog');
  await capture(page, 'webmcp');
  await page.keyboard.press('Escape');
  await page.setViewport(PHONE);
  await press(page, 'Menu');
  await page.waitForSelector('dialog.menu');
  await capture(page, 'menu');
  await page.setViewport(DESKTOP);
  await capturePopup(machine, relay, capture);
  await captureJobs(page, relay, capture);
  await captureDeck(page, machine, relay, capture);
  await captureCosts(page, machine, relay, capture);
  await captureWorkflows(page, machine, relay, capture);
  await captureAccess(page, machine, relay, capture);
  await captureClaudeCode(page, capture);
}
