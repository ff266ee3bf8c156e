import { setTimeout as sleep } from 'node:timers/promises';
import type { Frame, Page } from 'puppeteer';
import type { browser as extensionApi } from 'wxt/browser';
import { Transcript } from '../../../tests/console/transcript.ts';
import { type ExtensionRig, launchWithExtension, paletteIn } from '../../../tests/extension/rig.ts';
import { serve } from '../../../tests/rig/loopback.ts';
import { Machine } from '../../../tests/rig/machine.ts';
import { startRelay } from '../../../tests/rig/relay.ts';
import { until } from '../../../tests/rig/until.ts';
import type { Figure } from '../figure.ts';
import { median, percentile } from '../sampling.ts';

declare const chrome: typeof extensionApi;

const SESSIONS = 20;
const MODEL = 'claude-opus-5-6';

async function sample(count: number, measureOnce: () => Promise<number>): Promise<number[]> {
  const samples: number[] = [];
  while (samples.length < count) {
    // Reloads are slowed under a sustained flood, which one event is not.
    await sleep(400);
    samples.push(await measureOnce());
  }
  return samples;
}

// The browser and this process read the same wall clock. Nothing polls while a sample is being taken.

async function timeToBadge(extension: ExtensionRig, transcript: Transcript): Promise<number> {
  await using watch = await (await extension.worker()).evaluateHandle(() => {
    const { promise, resolve } = Promise.withResolvers<number>();
    const { setBadgeText } = chrome.action;
    async function spy(details: { text: string }) {
      await setBadgeText(details);
      if (details.text !== '1') return;
      resolve(Date.now());
      Object.assign(chrome.action, { setBadgeText });
    }
    Object.assign(chrome.action, { setBadgeText: spy });
    return { shown: promise };
  });
  const written = Date.now();
  transcript.overload();
  const shown = await watch.evaluate(({ shown }) => shown);
  transcript.answer(MODEL, 'Working again.');
  await until(async () => (await extension.badge()) === '');
  return shown - written;
}

/** When the page last marked itself usable, and when it began to load. */
async function marksOf(page: Page | Frame): Promise<{ usable: number; began: number }> {
  await sleep(500);
  return until(() =>
    page.evaluate(() => {
      const mark = performance.getEntriesByName('usable').at(-1);
      performance.clearMarks();
      return mark && { usable: performance.timeOrigin + mark.startTime, began: performance.timeOrigin };
    }),
  );
}

async function timeToPopup(extension: ExtensionRig): Promise<number> {
  await using popup = await extension.openPopup();
  const { usable, began } = await marksOf(popup);
  return usable - began;
}

async function timeToPalette(extension: ExtensionRig, page: Page): Promise<number> {
  const pressed = await extension.pressPaletteShortcut();
  await sleep(300);
  const { usable } = await marksOf(await paletteIn(page));
  await page.keyboard.press('Escape');
  return usable - pressed;
}

export async function measure(): Promise<Figure[]> {
  await using machine = new Machine();
  machine.fake('claude');
  const begin = () => new Transcript(machine).prompt('Fix the build').answer(MODEL, 'Done.');
  const transcript = begin();
  for (let count = 1; count < SESSIONS; count++) begin();
  const relay = await startRelay(machine, ['--no-desktop-notify']);
  await using extension = await launchWithExtension();
  await extension.pair(machine, relay);

  const badge = await sample(60, () => timeToBadge(extension, transcript));
  transcript.overload();
  const popup = await sample(11, () => timeToPopup(extension));

  await using site = await serve((_request, _body, response) => void response.end('A page'));
  const page = await extension.browser.newPage();
  const first = await sample(11, async () => {
    await page.goto(`http://localhost:${site.port}/`);
    await sleep(400);
    return timeToPalette(extension, page);
  });
  const again = await sample(11, () => timeToPalette(extension, page));

  const figure = (what: string, value: number, atMost: number) => ({ what, value, unit: 'ms', target: { atMost } });
  return [
    figure(`Failure line on disk to the badge, among ${SESSIONS} sessions, p95`, percentile(badge, 0.95), 100),
    figure('Popup, from the start of its load to a proposal that can be approved, median', median(popup), 100),
    figure('Palette, from the shortcut to its list, first time on a page, median', median(first), 50),
    figure('Palette, from the shortcut to its list, again, median', median(again), 50),
  ];
}
