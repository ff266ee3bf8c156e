import type { Page } from 'puppeteer';
import { expect } from 'vitest';
import { test } from './console/fixture.ts';
import { pick, press, shows, textOf, visit } from './console/page.ts';
import { answerStep, approveNext, hostStep, RUNS, TEMPLATES } from './rig/workflows.ts';

const fill = (page: Page, label: string, text: string) =>
  page.locator(`::-p-aria([name="${label}"][role="textbox"])`).fill(text);
const fitsWidth = (page: Page) => page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);

test('on a phone, a template is corrected, saved and run to its end', async ({ machine, relay, page }) => {
  await page.setViewport({ width: 390, height: 844 });
  await visit(page, '#/workflows');
  await press(page, 'New template');
  await fill(page, 'Template id', 'greet');
  await fill(page, 'Inputs', 'who');
  await fill(page, 'Instructions', 'Greet {{input.whom}}');
  await pick(page, 'Mode', 'Host conversation');
  await press(page, 'Save template');
  await shows(page, '{{input.whom}} names no input', '[aria-label="Step 1"]');
  await fill(page, 'Instructions', 'Greet {{input.who}}');
  await press(page, 'Save template');
  await approveNext(machine, relay);

  await fill(page, 'who', '<b>Ada</b>');
  await page.setViewport({ width: 390, height: 420 });
  await page.evaluate(() => scrollTo(0, 0));
  await press(page, 'Actions');
  await page.waitForSelector('.action-row:focus');
  await press(page, 'Start workflow');
  await page.setViewport({ width: 390, height: 844 });
  await shows(page, '<b>Ada</b>', '.admission');
  await approveNext(machine, relay);
  await press(page, 'Pause run');
  await press(page, 'Resume run');
  await approveNext(machine, relay);
  await shows(page, 'Queued', '.run');
  const [{ id }] = (await relay.get(RUNS)).body.runs;
  expect(await answerStep(relay, id, 'step-1')).toBe('Greet <b>Ada</b>');
  await shows(page, 'Succeeded', '.run header');
  expect(await fitsWidth(page)).toBe(true);

  await press(page, 'Delete template');
  await press(page, 'Delete');
  await approveNext(machine, relay);
  await shows(page, 'No templates yet');
  await page.locator('::-p-aria(Open step step-1)').click();
  await shows(page, 'Greet <b>Ada</b>', 'main');
});

test('starting again after a lost answer gives the same run, with its JSON inputs', async ({
  machine,
  relay,
  page,
}) => {
  await relay.post(TEMPLATES, { id: 'count', inputs: ['list'], steps: [hostStep('a', 'Count {{input.list}}')] });
  await visit(page, '#/workflows');
  await page.locator('::-p-text(Advanced input)').click();
  await page.locator('::-p-text(Use JSON values)').click();
  await fill(page, 'Inputs as JSON', '{"list": [1, 2]}');
  await page.evaluate(() => {
    const { fetch } = window;
    window.fetch = async (path, init) => {
      const response = await fetch(path, init);
      if (init?.method !== 'POST') return response;
      window.fetch = fetch;
      throw new TypeError('Failed to fetch');
    };
  });
  await press(page, 'Start workflow');
  await page.waitForSelector('form [role="alert"]');
  await approveNext(machine, relay);
  await press(page, 'Start workflow');
  await shows(page, 'Started run-');
  const { runs } = (await relay.get(RUNS)).body;
  expect(runs).toHaveLength(1);
  expect(await answerStep(relay, runs[0].id, 'a')).toBe('Count [1,2]');
});

test('a read-only token is offered no way to start a run or to make a token', async ({ relay, tab }) => {
  await relay.post(TEMPLATES, { id: 'flow', steps: [hostStep('a')] });
  await tab.goto(`http://localhost:${relay.port}/app/#/workflows`);
  await tab.locator('.gate input').fill(await relay.createToken(['read']));
  await tab.keyboard.press('Enter');
  expect(await shows(tab, 'No runs yet', 'main')).not.toMatch(/template|Start workflow|lacks/);
  await visit(tab, '#/diagnostics');
  expect(await shows(tab, 'Service', '[role="tablist"]')).not.toContain('Application access');
});

test('a new token is not in the page until Show, and stops working when revoked', async ({ machine, relay, page }) => {
  await visit(page, '#/diagnostics');
  await page.locator('[role="tab"]::-p-text(Application access)').click();
  await fill(page, 'Name', 'editor');
  await pick(page, 'Access', 'Jobs and workflows');
  await pick(page, 'Expires', 'In 7 days');
  await press(page, 'Create token');
  await approveNext(machine, relay);
  await shows(page, 'Copy it now');
  expect(await page.content()).not.toContain('bd_');
  await press(page, 'Show');
  const token = (await shows(page, 'bd_', '.command code')).trim();
  expect((await relay.get(TEMPLATES, { token })).status).toBe(200);
  await shows(page, 'expires in', '.app-token');

  await press(page, 'Revoke editor');
  await press(page, 'Revoke token');
  await expect.poll(() => textOf(page, '.app-token')).not.toContain('editor');
  expect((await relay.get(TEMPLATES, { token })).status).toBe(401);
});
