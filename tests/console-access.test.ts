import { gzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { callPageTool, listPageTools } from '../scripts/lib/browser.ts';
import type { SignInRequest } from '../shared/api.ts';
import { blockClaim, test } from './console/fixture.ts';
import { press, shows, textOf, visit } from './console/page.ts';
import { BRIDGEDECK } from './rig/machine.ts';
import { startRelay } from './rig/relay.ts';
import { startTmux } from './rig/tmux.ts';

const NOT_CONNECTED = { ok: false, isError: true, error: { code: 'NOT_CONNECTED' } };

test('a signed-in link leaves no trace in the address or in storage, and works once', async ({ page, relay }) => {
  const traces = await page.evaluate(() => [
    location.hash,
    localStorage.length,
    sessionStorage.length,
    document.cookie,
  ]);
  expect(traces).toEqual(['#/', 0, 0, '']);

  await page.reload();
  await shows(page, 'bridgedeck open');
  await page.goto(relay.link);
  await page.waitForSelector('.gate [role="alert"]');
  expect(page.url()).not.toContain('code=');
});

test('the seven tools refuse until the terminal lets the tab in', async ({ tab, relay, machine }) => {
  await blockClaim(relay, 'api');
  await tab.goto(`${relay.url}/app/`);
  await expect.poll(() => listPageTools(tab)).toHaveLength(7);
  expect(await callPageTool(tab, 'get_session')).toMatchObject(NOT_CONNECTED);

  await press(tab, 'Ask the terminal');
  await shows(tab, 'if it shows this code');
  const id = (await textOf(tab, '[role="status"] .command')).trim().split(' ').at(-1) ?? '';
  const terminal = await (await startTmux(machine)).open([...BRIDGEDECK, 'approve', id]);
  expect(await terminal.shows('[y/N]')).toContain(await textOf(tab, '.matching-code'));
  await terminal.press('y', 'Enter');

  await shows(tab, 'WebMCP · 7 tools', '.top-bar');
  expect(await callPageTool(tab, 'get_session')).toMatchObject({ ok: true, session: { id: 'api' } });
});

test("another tab's sign-in request is listed, and R turns it away", async ({ page, relay }) => {
  const anonymous = { token: null };
  const { body: request } = await relay.post<SignInRequest>('/relay/api/sign-in/requests', {}, anonymous);
  await shows(page, request.code, '.request');
  await page.keyboard.press('r');
  const answer = await relay.post(`/relay/api/sign-in/requests/${request.id}`, { secret: request.secret }, anonymous);
  expect(answer.body).toEqual({ status: 'rejected' });
  await shows(page, 'No sessions yet');
});

test('a revoked token takes all private state off the page', async ({ tab, relay, machine }) => {
  await blockClaim(relay, 'secret-project');
  await tab.goto(`${relay.url}/app/`);
  await tab.locator('#token').fill('not-a-token');
  await press(tab, 'Connect');
  await tab.waitForSelector('.gate [role="alert"]');

  await tab.locator('#token').fill(await relay.createToken(['read'], 'pasted'));
  await press(tab, 'Connect');
  await shows(tab, 'secret-project');
  expect(await tab.title()).toBe('(1) Bridgedeck');

  await visit(tab, '#/access');
  expect(await shows(tab, 'Who can approve')).not.toContain('Revoke everything');

  await machine.bridgedeck('token', 'revoke', 'pasted');
  await shows(tab, 'Connect to Bridgedeck');
  expect(await tab.content()).not.toContain('secret-project');
  expect(await tab.title()).toBe('Bridgedeck');
});

test('a crashed relay is not shown as live, and is caught up with when back', async ({ tab, relay, machine }) => {
  await tab.goto(`${relay.url}/app/`);
  await tab.locator('#token').fill(await relay.token());
  await press(tab, 'Connect');
  await shows(tab, 'Live', '.top-bar');

  await relay.stop('SIGKILL');
  expect(await shows(tab, 'Reconnecting', '.top-bar')).not.toContain('Live');
  expect(await callPageTool(tab, 'get_session')).toMatchObject(NOT_CONNECTED);

  await blockClaim(await startRelay(machine, ['--port', String(relay.port)]), 'after-restart');
  await shows(tab, 'after-restart');
  await shows(tab, 'Live', '.top-bar');
});

test('a first visit says what to set up, in under 70 KB of script', async ({ tab, relay, machine }) => {
  const scripts: Promise<Buffer>[] = [];
  tab.on('response', (response) => response.url().endsWith('.js') && scripts.push(response.buffer()));
  await tab.evaluateOnNewDocument(() => Object.defineProperty(document, 'modelContext', { value: undefined }));
  await tab.goto(relay.link);

  const shown = await shows(tab, 'No sessions yet');
  expect(shown).toContain(machine.claudeDir);
  expect(shown).toContain('npm install -g @anthropic-ai/claude-code');
  expect(shown).toMatch(/Codex\s+Not installed.*npm install -g @openai\/codex.*Airlock\s+Not installed/s);
  const size = (await Promise.all(scripts)).reduce((sum, script) => sum + gzipSync(script).length, 0);
  expect(size).toBeGreaterThan(0);
  expect(size).toBeLessThan(70_000);

  await machine.run(['sh', '-c', await textOf(tab, '.sources > :last-child .command')]);
  await shows(tab, 'my-model', '.session-row');

  await press(tab, 'Turn on WebMCP');
  await shows(tab, 'chrome://flags/#enable-webmcp-testing', 'dialog');
});
