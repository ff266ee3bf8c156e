import { expect } from 'vitest';
import { test } from './console/fixture.ts';
import { approveCard } from './console/jobs.ts';
import { downloadBy, openPalette, pick, press, shows, textOf, visit } from './console/page.ts';
import { hostDemo } from './demo/site.ts';
import { until } from './rig/until.ts';

const MARKUP = 'List the <b>causes</b> of the outage';
const queue = async (relay, prompt: string, options?: object): Promise<string> =>
  (await relay.post('/v1/bridge/jobs', { prompt, mode: 'channel' }, options)).body.id;
const jobsOf = async (relay) => (await relay.get('/v1/bridge/jobs')).body.jobs;
const focused = (page) => page.evaluate(() => document.activeElement?.ariaLabel ?? document.activeElement?.textContent);

async function draftHostJob(page, prompt: string) {
  await visit(page, '#/jobs');
  await press(page, 'New job');
  await page.locator('dialog textarea').fill(prompt);
  await press(page, 'Continue');
  await page.locator('input[value="channel"]').click();
  await press(page, 'Continue');
  await shows(page, 'Whichever host claims it');
}

test('a job starts only once approved, and its conversation follows the host', async ({ page, machine, relay }) => {
  await draftHostJob(page, MARKUP);
  await press(page, 'Back');
  await page.waitForSelector('input[value="channel"]:checked');
  await press(page, 'Continue');
  await press(page, 'Queue job');
  await press(page, 'Reject');
  await shows(page, 'The request was rejected', 'dialog');
  await press(page, 'Queue job');
  await press(page, "Don't ask again today");
  await approveCard(page, machine, relay, 'Let a console tab start work');
  expect(await jobsOf(relay)).toEqual([]);
  await approveCard(page, machine, relay, 'Start a host conversation');
  await shows(page, 'It waits for a connected host', '.job');
  await shows(page, MARKUP, '.message');

  const [{ id }] = await jobsOf(relay);
  const { job_id, fence } = (await relay.post('/v1/bridge/channel/claim', { host_id: 'desk', job_id: id })).body;
  await relay.post('/v1/bridge/channel/progress', { job_id, fence, text: 'Reading the logs' });
  await shows(page, 'Reading the logs', '.message');
  await page.type('[aria-label="Follow-up"]', 'And the remedies');
  await press(page, 'Send follow-up');
  expect(await shows(page, 'And the remedies', '.message:nth-child(2)')).toContain('Queued');
  await relay.post('/v1/bridge/channel/complete', { job_id, fence, text: 'It was DNS.' });
  await shows(page, 'It was DNS.', '.message');

  for (const [button, word] of [
    ['Pause', 'Paused'],
    ['Resume', 'Queued'],
    ['Cancel job', 'Cancelled'],
    ['Retry', 'Queued'],
  ]) {
    await press(page, button);
    await shows(page, word, '.job-head');
  }

  const exported = await downloadBy(page, 'Export audit', machine, `${id}-audit.json`);
  expect(JSON.parse(exported)).toEqual((await relay.get(`/v1/bridge/jobs/${id}/audit`)).body);
});

test('sending again after a lost answer does not ask twice, and the inbox has the request', async ({ page, relay }) => {
  await draftHostJob(page, 'Only once');
  await page.evaluate(() => {
    const real = fetch;
    window.fetch = async (path, init) => {
      const response = await real(path, init);
      if (init?.method !== 'POST') return response;
      window.fetch = real;
      throw new TypeError('Failed to fetch');
    };
  });
  await press(page, 'Queue job');
  await shows(page, 'The relay does not answer', 'dialog');
  await press(page, 'Queue job');
  await shows(page, 'Only once', '.admission');
  expect((await relay.overview()).actions).toHaveLength(1);
  await visit(page, '#/');
  await shows(page, 'Only once', '[aria-label="Needs you"]');
});

test('on a phone the queue pages, a job opens in its place, and the menu keeps the focus right', async ({
  page,
  relay,
}) => {
  await queue(relay, 'The oldest job');
  await Promise.all(Array.from({ length: 25 }, (_, number) => queue(relay, `Job ${number}`)));
  await page.setViewport({ width: 390, height: 420 });
  await press(page, 'Menu');
  await page.waitForSelector('dialog.menu');
  await page.keyboard.press('Escape');
  await until(async () => (await focused(page)) === 'Menu');
  await press(page, 'Menu');
  await page.locator('dialog a[href="#/jobs"]').click();
  await page.waitForSelector('.jobs h1:focus');

  await press(page, 'Older');
  await shows(page, 'The oldest job', '.queue');
  await page.click('.queue a');
  await shows(page, 'The oldest job', '.job-head');
  expect(await textOf(page)).not.toContain('Newer');
  await page.click('.back');
  await press(page, 'Newer');
  await queue(relay, 'A late arrival');
  await shows(page, 'A late arrival', '.queue');
  await openPalette(page);
  await page.keyboard.type('oldest');
  await shows(page, 'The oldest job', '[role="option"][aria-selected="true"]');
  await page.keyboard.press('Enter');
  await shows(page, 'The oldest job', '.job-head');

  await visit(page, '#/setup');
  await press(page, 'Actions');
  await page.waitForSelector('.action-row:focus');
  await page.waitForSelector('.actions-jump', { hidden: true });
  expect(await textOf(page, '[aria-current="step"]')).toBe('Provider');

  await press(page, 'Menu');
  await page.waitForSelector('dialog.menu');
  await page.setViewport({ width: 1440, height: 900 });
  await page.waitForSelector('dialog.menu', { hidden: true });
});

test('a read-only token opens where it chose, is offered no action, and only the theme is stored', async ({
  tab,
  relay,
}) => {
  const token = await relay.createToken(['read']);
  await tab.setViewport({ width: 1440, height: 900 });
  await tab.goto(`http://localhost:${relay.port}/app/`);
  await pick(tab, 'Destination', 'Diagnostics');
  await tab.type('#token', token);
  await press(tab, 'Connect');
  expect(await shows(tab, 'Check again')).not.toContain('Pause dispatch');
  await visit(tab, '#/setup');
  await press(tab, 'Continue to login');
  await press(tab, 'Continue to profile');
  expect(await shows(tab, 'Not checked')).not.toMatch(/Check image input|Start a job/);

  const canvas = () => tab.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await canvas();
  await press(tab, 'Dark appearance');
  await tab.reload();
  await shows(tab, 'Connect to Bridgedeck');
  expect(await canvas()).not.toBe(light);
  expect(await tab.evaluate(() => ({ ...localStorage, ...sessionStorage }))).toEqual({
    'bridgedeck-appearance': 'Dark',
  });
});

test('dispatch pauses at a press, and resumes only once approved', async ({ page, machine, relay }) => {
  await queue(relay, 'Waiting work');
  await visit(page, '#/diagnostics');
  await shows(page, '1 queued', '[aria-label="Readiness"]');
  await shows(page, 'Waiting work', '.recent-activity');
  const models = (await relay.get('/v1/models')).body.data.map(({ id }) => id);
  expect((await textOf(page, '[aria-label="OpenAI-compatible API"] .badge')).split('\n')).toEqual(models);
  await press(page, 'Pause dispatch');
  await press(page, 'Resume dispatch');
  await shows(page, 'Lift the pause', '.request');
  expect((await relay.overview()).paused).toBe(true);
  await approveCard(page, machine, relay, 'Lift the pause');
  await shows(page, 'Pause dispatch');
});

test('the hosted demo says that jobs, the deck and costs are not part of it', async ({ tab }) => {
  await using site = await hostDemo();
  await tab.goto(site.url);
  for (const [view, heading] of Object.entries({
    deck: 'Deck',
    costs: 'Costs',
    jobs: 'Jobs',
    diagnostics: 'Diagnostics',
    setup: 'Providers',
  })) {
    await visit(tab, `#/${view}`);
    await shows(tab, heading, 'main h1');
    await shows(tab, 'This is not in the demo', 'main');
  }
});
