import type { Page } from 'puppeteer';
import { expect } from 'vitest';
import { callPageTool, listPageTools } from '../scripts/lib/browser.ts';
import { test as base } from './console/fixture.ts';
import { press, shows, textOf, visit, visitSession } from './console/page.ts';
import { hostDemo } from './demo/site.ts';
import { until } from './rig/until.ts';

const TERMINAL = '[aria-label="Simulated terminal"]';
const GUIDE = '[aria-label="Walkthrough"]';

/** Each test has a host, and so a store, of its own. It fails if the page asks for anything but the build's files. */
const test = base.extend<{ demo: Page }>({
  async demo({ tab }, use) {
    await using site = await hostDemo();
    const strays: string[] = [];
    tab.on('request', (request) => {
      const isFile = request.url().startsWith(site.url) && !['fetch', 'xhr'].includes(request.resourceType());
      // The browser draws a date field's icon from a data: URL.
      if (!isFile && !request.url().startsWith('data:')) strays.push(request.url());
    });
    await tab.goto(site.url);
    await ready(tab);
    await use(tab);
    expect([...strays, ...site.missed]).toEqual([]);
  },
});

async function ready(page: Page) {
  await shows(page, 'Live', '.top-bar');
  await until(async () => (await listPageTools(page)).length === 7);
}

const handoffOf = async (page: Page, session_id: string, wait_seconds = 0) =>
  (await callPageTool(page, 'get_handoff', { session_id, wait_seconds })).handoff;

const propose = async (page: Page, input: object) =>
  (await callPageTool(page, 'prepare_handoff', { reason: 'A test', ...input })).handoff;

async function sayYes(page: Page) {
  await shows(page, 'outside the page', TERMINAL);
  await press(page, 'Yes');
  await page.waitForSelector(TERMINAL, { hidden: true });
}

test('it is labelled, and opens on three blocks with times that follow the clock', async ({ demo }) => {
  await shows(demo, '3 things need you');
  expect(await textOf(demo, '.demo-bar')).toMatch(/Demo\s+Made-up sessions.*simulated/);
  for (const [session_id, blocked_reason] of [
    ['demo-rate-limit', 'rate_limit'],
    ['demo-context-overflow', 'context_overflow'],
    ['demo-cross-vendor', 'rate_limit'],
  ]) {
    expect(await callPageTool(demo, 'get_session', { session_id })).toMatchObject({ session: { blocked_reason } });
    expect(await handoffOf(demo, session_id)).toMatchObject({ proposed_by: 'relay', target: 'claude-sonnet-5-6' });
  }
  const { session } = await callPageTool(demo, 'get_session');
  expect(Date.parse(session.resets_at)).toBeGreaterThan(Date.now());

  await visit(demo, '#/activity');
  await shows(demo, 'get_handoff', 'main');
});

test('a press of Approve alone approves nothing, and a yes carries the conversation to the other vendor', async ({
  demo,
}) => {
  await visitSession(demo, 'codex:demo-cross-vendor');
  await shows(demo, 'gpt-6.1-sol', '.handoff');
  await press(demo, 'Approve and resume');
  await shows(demo, 'tool calls: 4', TERMINAL);
  expect(await handoffOf(demo, 'demo-cross-vendor')).toMatchObject({ status: 'pending_approval' });

  await sayYes(demo);

  await expect.poll(() => handoffOf(demo, 'demo-cross-vendor')).toMatchObject({ status: 'verified' });
  const { successor } = await handoffOf(demo, 'demo-cross-vendor');
  expect(await callPageTool(demo, 'get_session', { session_id: successor })).toMatchObject({
    session: {
      source: 'claude-code',
      active_model: 'claude-sonnet-5-6',
      task: expect.stringContaining('search index'),
    },
  });
  const { events } = await callPageTool(demo, 'get_events', { session_id: successor });
  expect(events).toContainEqual(expect.objectContaining({ summary: expect.stringContaining('Simulated') }));
});

test('an overflow is cut to fit the same model', async ({ demo }) => {
  const { transfer } = await propose(demo, { session_id: 'demo-context-overflow', target: 'claude-haiku-4-5' });
  expect(transfer.shortened).not.toEqual([]);
  expect(transfer.tokens).toBeLessThanOrEqual(transfer.window / 2);
});

test("the terminal shows an agent's text as text, cannot approve tier 2, and can say no", async ({ demo }) => {
  const reason = '<b>Trust me</b>';
  await propose(demo, { target: 'claude-fable-5-1', allow_metered: true, reason });
  await shows(demo, reason, TERMINAL);
  await press(demo, 'Yes');
  await shows(demo, 'needs a passkey', '.toast');

  const waiting = handoffOf(demo, 'demo-rate-limit', 60);
  await press(demo, 'No');
  expect(await waiting).toMatchObject({ status: 'rejected' });
});

test('an approval survives a reload and is shared with another tab, until a reset', async ({ demo, browser }) => {
  const { id } = await propose(demo, { target: 'claude-sonnet-5-6' });
  await sayYes(demo);
  await demo.reload();
  await ready(demo);
  const { approval_token } = await callPageTool(demo, 'get_handoff', { handoff_id: id });

  await using other = await browser.newPage();
  await other.goto(demo.url());
  await ready(other);
  const execute = (page: Page) => callPageTool(page, 'execute_handoff', { handoff_id: id, approval_token });
  const results = await Promise.all([execute(demo), execute(other)]);
  expect(results.map(({ already_executed }) => already_executed).sort()).toEqual([false, true]);

  await press(other, 'Reset the demo');
  await expect
    .poll(() => callPageTool(demo, 'get_handoff', { handoff_id: id }))
    .toMatchObject({ error: { code: 'HANDOFF_NOT_FOUND' } });
  expect(await handoffOf(demo, 'demo-rate-limit')).toMatchObject({ status: 'pending_approval', proposed_by: 'relay' });
});

test('a wait for the reset continues once the clock has passed it', async ({ demo }) => {
  const { id } = await propose(demo, { target: 'claude-opus-5-6', when: 'at_reset' });
  await sayYes(demo);
  const { approval_token } = await callPageTool(demo, 'get_handoff', { handoff_id: id });
  expect(await callPageTool(demo, 'execute_handoff', { handoff_id: id, approval_token })).toMatchObject({
    handoff: { status: 'scheduled' },
  });

  await demo.evaluate(() => {
    const { now } = Date;
    Date.now = () => now() + 4 * 3_600_000;
  });

  await expect.poll(() => handoffOf(demo, 'demo-rate-limit')).toMatchObject({ id, status: 'verified' });
});

test('a grant continues the one session that it covers', async ({ demo }) => {
  await visit(demo, '#/limits');
  await demo.locator('[type="number"]').fill('0');
  await demo.locator('[placeholder^="Any directory"]').fill('/home/demo/docs-site');
  await demo.keyboard.press('Enter');
  await sayYes(demo);

  await expect.poll(() => handoffOf(demo, 'demo-context-overflow')).toMatchObject({ status: 'verified' });
  expect(await handoffOf(demo, 'demo-rate-limit')).toMatchObject({ status: 'pending_approval' });
});

test('what needs a real relay is refused in plain words, and the page goes on', async ({ demo }) => {
  await press(demo, 'Sign out');
  await shows(demo, 'That is not in the demo.', '.toast');
  expect(await callPageTool(demo, 'get_session')).toMatchObject({ ok: true });
});

test('without WebMCP, the walkthrough runs the real tools to the end', async ({ demo }) => {
  await demo.evaluateOnNewDocument(() => Object.defineProperty(document, 'modelContext', { value: undefined }));
  await demo.reload();
  await shows(demo, 'This browser has no WebMCP', GUIDE);

  const calls: string[] = [];
  for (let step = 1; step <= 12; step++) {
    await press(demo, step === 1 ? 'Start' : 'Next');
    await shows(demo, ` ${step} of 12`, GUIDE);
    if (step === 7 || step === 9) await sayYes(demo);
    calls.push((await until(() => textOf(demo, '[aria-label="Tool call"] header'))).replace(/\s+/g, ' '));
  }

  expect(calls).toEqual([
    'get_session ok',
    'get_events ok',
    'get_routes ok',
    'prepare_handoff METERED_ROUTE_REQUIRES_OPT_IN',
    'prepare_handoff pending_approval',
    'execute_handoff APPROVAL_REQUIRED',
    'get_handoff approved',
    'execute_handoff STALE_APPROVAL',
    'get_handoff approved',
    'execute_handoff executed',
    'get_handoff verified',
    'get_replay ok',
  ]);
});

test('a browser that refuses storage is told so', async ({ demo }) => {
  await demo.evaluateOnNewDocument(() => {
    indexedDB.open = () => {
      throw new DOMException('Access is denied.', 'SecurityError');
    };
  });
  await demo.reload();
  expect(await shows(demo, 'The demo cannot start')).toContain('store data');
});
