import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'puppeteer';
import { Transcript } from '../../../tests/console/transcript.ts';
import { Machine } from '../../../tests/rig/machine.ts';
import { startRelay } from '../../../tests/rig/relay.ts';
import { launchBrowser } from '../../lib/browser.ts';
import type { Figure } from '../figure.ts';
import { median, percentile } from '../sampling.ts';

const SESSIONS = 20;
const SAMPLES = 60;
const MODEL = 'claude-opus-5-6';
const BLOCKED_CARD = '.card.urgent';

/** From the write to the card entering the DOM. The page and this process read the same wall clock. */
async function timeToShow(page: Page, transcript: Transcript): Promise<number> {
  await using watch = await page.evaluateHandle((selector) => {
    const { promise, resolve } = Promise.withResolvers<number>();
    const observer = new MutationObserver(() => {
      if (!document.querySelector(selector)) return;
      resolve(Date.now());
      observer.disconnect();
    });
    observer.observe(document.body, { childList: true, subtree: true });
    return { shown: promise };
  }, BLOCKED_CARD);
  const written = Date.now();
  transcript.overload();
  return (await watch.evaluate(({ shown }) => shown)) - written;
}

export async function measure(): Promise<Figure[]> {
  await using machine = new Machine();
  const begin = () => new Transcript(machine).prompt('Fix the build').answer(MODEL, 'Done.');
  const transcript = begin();
  for (let count = 1; count < SESSIONS; count++) begin();
  const relay = await startRelay(machine, ['--no-desktop-notify']);
  await using browser = await launchBrowser();
  const page = await browser.newPage();
  await page.goto(relay.link);
  await page.waitForSelector('.session-row');

  const samples: number[] = [];
  while (samples.length < SAMPLES) {
    // The console slows its reloads under a sustained flood, which a single failure is not.
    await sleep(500);
    samples.push(await timeToShow(page, transcript));
    transcript.answer(MODEL, 'Working again.');
    await page.waitForSelector(BLOCKED_CARD, { hidden: true });
  }
  const what = `Failure line on disk to the console's DOM, among ${SESSIONS} sessions`;
  return [
    { what: `${what}, p95`, value: percentile(samples, 0.95), unit: 'ms', target: { atMost: 50 } },
    { what: `${what}, median`, value: median(samples), unit: 'ms' },
  ];
}
