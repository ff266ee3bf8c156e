import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { HTTPRequest, Page } from 'puppeteer';
import { expect } from 'vitest';
import { MINUTE } from '../shared/time.ts';
import { signIn, test } from './console/fixture.ts';
import { confirmInTerminal, pick, press, shows, textOf, visit, visitSession } from './console/page.ts';
import { Transcript } from './console/transcript.ts';
import { openConversation } from './rig/airlock.ts';
import { answered, passedThrough, OPUS as ROUTED_OPUS, SOL, startRouter } from './rig/airlock-router.ts';
import { startAnthropicMock } from './rig/anthropic/mock.ts';
import { overloaded } from './rig/anthropic/replies.ts';
import { installClaudeCode } from './rig/claude-code.ts';
import { installCodex } from './rig/codex.ts';
import { startOpenAiMock } from './rig/openai/mock.ts';
import { say } from './rig/openai/replies.ts';
import { startRelay } from './rig/relay.ts';
import { startTmux } from './rig/tmux.ts';

const OPUS = 'claude-opus-5-6';
const CODEX_ROUTES = '.agent-routes[aria-label="Codex"]';

/** Keeps the page's next edit from the relay, so that the wait for its answer can be looked at. */
async function holdNextEdit(page: Page): Promise<{ request: Promise<HTTPRequest> }> {
  const { promise: request, resolve } = Promise.withResolvers<HTTPRequest>();
  page.on('request', (one) => (one.url().endsWith('/edit') ? resolve(one) : one.continue().catch(() => {})));
  await page.setRequestInterception(true);
  return { request };
}

test('a conversation moves to Codex, links both ways, and is offered back', async ({ tab: page, machine }) => {
  const mayAnswer = Promise.withResolvers<void>();
  await using anthropic = await startAnthropicMock(overloaded);
  await using openai = await startOpenAiMock(() => mayAnswer.promise.then(() => say('The build is fixed.')));
  installClaudeCode(machine, anthropic, 'subscription');
  installCodex(machine, openai, 'subscription');
  writeFileSync(join(machine.project, 'CLAUDE.md'), `${'Keep it small.\n'.repeat(200)}<b>The last rule</b>`);
  // The reset has passed, so the return is due as soon as Codex rests.
  const old = new Transcript(machine).prompt('Fix the build').answer(OPUS, 'Looking');
  old.hitLimit(Date.now() - MINUTE);
  const relay = await startRelay(machine, ['--no-desktop-notify']);
  await signIn(page, relay);
  await visitSession(page, old.key);

  await shows(page, 'The conversation is carried over', CODEX_ROUTES);
  const models = () => page.$$eval(`${CODEX_ROUTES} code`, (all) => all.map((one) => one.textContent));
  const [first = '', ...others] = await models();
  expect(others).toHaveLength(3);
  await page.click(`${CODEX_ROUTES} .more-routes button`);
  await shows(page, 'Show fewer', CODEX_ROUTES);
  expect((await models()).length).toBeGreaterThan(5);
  await press(page, `Use ${first} as the target`);
  await shows(page, 'Carried', '.handoff');

  const held = await holdNextEdit(page);
  await pick(page, 'Target', 'gpt-6.2-sol');
  await shows(page, 'Reading the conversation for gpt-6.2-sol', '.handoff');
  expect(await page.$eval('[aria-keyshortcuts="A"]', (button) => button.ariaDisabled)).toBe('true');
  await (await held.request).continue();
  await shows(page, 'Revision 2', '.handoff');

  const [{ transfer, preview = [] } = {}] = (await relay.overview()).handoffs;
  const share = await page.$eval('.transfer-size meter', (meter) => meter.value);
  expect(share).toBeCloseTo((transfer?.tokens ?? 0) / (transfer?.window ?? 0), 5);
  const clipped = () => page.$eval('.long-text pre', (text) => text.scrollHeight - text.clientHeight);
  expect(await clipped()).toBeGreaterThan(1000);
  await page.click('.long-text button');
  await expect.poll(clipped).toBe(0);
  expect(await textOf(page, '.long-text pre')).toBe(preview.find(({ label }) => label === 'Added')?.value);
  expect(await textOf(page, '.long-text pre')).toContain('<b>The last rule</b>');

  await press(page, 'Approve A');
  await confirmInTerminal(page, machine);
  await press(page, 'Continue');
  const [command = ''] = (await shows(page, ' resume ', '.handoff .command')).split('\n');
  await (await startTmux(machine)).open(['sh', '-c', command]);
  await shows(page, 'Launched', '[aria-current="step"]');
  await visit(page, '#/');
  await shows(page, 'on gpt-6.2-sol', '.session-row .standing');
  expect(await textOf(page, '.standing')).toContain('Launched');

  mayAnswer.resolve();
  expect(await shows(page, `Continue app on ${OPUS}`, '.urgent')).toMatch(/Idle.*The limit on \S+ has reset/s);
  await page.click('.urgent > a');
  await shows(page, 'Return offered', '.events');
  await shows(page, 'Its own earlier history', '.handoff');
  await page.locator(`a::-p-text(a session of Claude Code on ${OPUS})`).click();
  await shows(page, 'Verified', '[aria-current="step"]');

  await press(page, 'Incident report');
  const report = await shows(page, '## Transfer', 'dialog');
  expect(report).toContain(`about ${transfer?.tokens} of ${transfer?.window} tokens`);
  expect(report).not.toContain('The last rule');
  await page.keyboard.press('Escape');
  await page.locator('a::-p-text(a session of Codex on gpt-6.2-sol)').click();
  await shows(page, 'This conversation began in');
  expect(openai.violations).toEqual([]);
});

test('after an overflow the active model is a target, with the conversation cut', async ({ page, machine }) => {
  const transcript = new Transcript(machine).prompt('Fix the build').answer(OPUS, 'Looking', 990_000).overflow();
  await shows(page, 'Context overflow', '.urgent');
  await visitSession(page, transcript.key);
  await shows(page, 'with the conversation cut down', '.switch');

  await pick(page, 'Target', 'claude-sonnet-5-6');
  await shows(page, 'claude-sonnet-5-6', '.switch');
  await press(page, `Use ${OPUS} as the target`);
  await shows(page, 'Revision 3', '.handoff');
  expect(await textOf(page, 'option:checked')).toBe(`${OPUS} (cut down)`);
});

test('a pin offers nothing to resume', async ({ tab: page, machine }) => {
  const open = await openConversation(machine, new Transcript(machine).prompt('Port the parser').id);
  open.announce();
  const router = await startRouter(machine, { ownerPid: open.pid });
  await signIn(page, await startRelay(machine, ['--no-desktop-notify']));
  router.record(...passedThrough(ROUTED_OPUS));

  await press(page, 'Approve A');
  await confirmInTerminal(page, machine);
  await press(page, 'Continue');
  await shows(page, 'Switched', '[aria-current="step"]');
  expect(await textOf(page, '.handoff footer')).toContain('nothing to resume');
  expect(await page.$('.handoff footer :is(button, .command)')).toBeNull();
  router.record(answered(SOL));
  await shows(page, 'Verified', '[aria-current="step"]');
});
