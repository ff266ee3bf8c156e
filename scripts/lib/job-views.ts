import type { Page } from 'puppeteer';
import { press, shows, visit } from '../../tests/console/page.ts';
import type { Relay } from '../../tests/rig/relay.ts';
import type { Capture } from './capture.ts';

/** Walks through a host's job, the diagnostics and the set-up. */
export async function captureJobs(page: Page, relay: Relay, capture: Capture): Promise<void> {
  const request = { prompt: 'List the causes of the outage', mode: 'channel' };
  const job_id = (await relay.post<{ id: string }>('/v1/bridge/jobs', request)).body.id;
  const { fence } = (await relay.post<{ fence: string }>('/v1/bridge/channel/claim', { host_id: 'desk', job_id })).body;
  await relay.post('/v1/bridge/channel/complete', { job_id, fence, text: 'A DNS record had expired.' });
  await visit(page, `#/jobs?id=${job_id}`);
  await shows(page, 'A DNS record had expired.', '.message');
  await capture(page, 'job');
  await press(page, 'New job');
  await page.locator('dialog textarea').fill('Upgrade the router');
  await capture(page, 'new-job');
  await press(page, 'Close');

  await visit(page, '#/diagnostics');
  await shows(page, 'Dispatch');
  await capture(page, 'diagnostics');
  await visit(page, '#/setup');
  await shows(page, 'Login');
  await capture(page, 'setup');
  for (const [step, text] of Object.entries({ login: 'auth login', profile: 'Check image input', tools: 'ChatGPT' })) {
    await press(page, `Continue to ${step}`);
    await shows(page, text, '.setup');
    await capture(page, `setup-${step}`);
  }
}
