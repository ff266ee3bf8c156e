import { Agent, request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'puppeteer';
import { SECOND } from '../../../shared/time.ts';
import { seedDeck, seedUsage } from '../../../tests/console/deck.ts';
import { openPalette } from '../../../tests/console/page.ts';
import { Machine } from '../../../tests/rig/machine.ts';
import { type Relay, startRelay } from '../../../tests/rig/relay.ts';
import { launchBrowser } from '../../lib/browser.ts';
import type { Figure } from '../figure.ts';
import { median, millisecondsOf, percentile } from '../sampling.ts';

const SESSIONS = 500;
const BLOCKED = 10;
const EVENTS_PER_SECOND = 1000;
const ROUNDS = 15;
const TARGET = { atMost: 50 };

const KINDS = ['prompt', 'PreToolUse', 'PostToolUse', 'PreToolUse', 'PostToolUse', 'turn_completed'];

async function startSessions(relay: Relay): Promise<void> {
  for (let number = 0; number < SESSIONS; number++) {
    const about = { session_id: `s-${number}`, cwd: `/srv/app-${number}`, task: `Fix bug ${number}` };
    const state = { ...about, model: 'big', models: ['big', 'small'], context_tokens: 90_000, context_window: 200_000 };
    const failure = { kind: 'failure', failure: 'overloaded', summary: '529 from upstream' };
    await relay.ingest({ state, ...(number < BLOCKED && { event: failure }) });
  }
}

/** Reports for each working session in turn, at a steady rate, until it is disposed of. */
function startFlood(relay: Relay): Disposable {
  const agent = new Agent({ keepAlive: true, maxSockets: 64 });
  const options = { agent, method: 'POST', headers: { 'Content-Type': 'application/json' } };
  const working = SESSIONS - BLOCKED;
  const start = performance.now();
  let sent = 0;
  const timer = setInterval(() => {
    for (; sent < ((performance.now() - start) / SECOND) * EVENTS_PER_SECOND; sent++) {
      const kind = KINDS[(sent + Math.floor(sent / working)) % KINDS.length];
      const event = { session_id: `s-${BLOCKED + (sent % working)}`, kind, tool_name: 'Bash', summary: `Step ${sent}` };
      // The rate is read from the journal, so a report that fails shows there.
      request(`${relay.url}/relay/api/ingest`, options, (response) => response.resume())
        .on('error', () => {})
        .end(JSON.stringify({ event }));
    }
  }, 10);
  return {
    [Symbol.dispose]() {
      clearInterval(timer);
      agent.destroy();
    },
  };
}

/** From the last click or key that `act` makes, by the browser's own stamp, to the painted frame that has `result`. */
async function timeToPaint(page: Page, act: () => Promise<unknown>, result: string): Promise<number> {
  await using watch = await page.evaluateHandle((selector) => {
    if (document.querySelector(selector)) throw new Error(`${selector} is there before the interaction.`);
    const { promise, resolve, reject } = Promise.withResolvers<number>();
    setTimeout(() => reject(new Error(`${selector} never appeared.`)), 10_000);
    const done = new AbortController();
    let pressed = Number.NaN;
    for (const type of ['click', 'keydown']) {
      addEventListener(type, ({ timeStamp }) => (pressed = timeStamp), { capture: true, signal: done.signal });
    }
    const observer = new MutationObserver(() => {
      if (!document.querySelector(selector)) return;
      observer.disconnect();
      done.abort();
      requestAnimationFrame(() => {
        // A message sent from a frame's callback arrives once that frame is painted.
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve(performance.now() - pressed);
        port2.postMessage(null);
      });
    });
    observer.observe(document.body, { childList: true, subtree: true, attributes: true });
    return { painted: promise };
  }, result);
  await act();
  return watch.evaluate(({ painted }) => painted);
}

/** Each starts where the one before it ends. */
function interactions(page: Page): [what: string, act: () => Promise<unknown>, result: string][] {
  const click = (selector: string) => () => page.click(selector);
  const press = (key: 'Escape' | 'Backspace') => () => page.keyboard.press(key);
  async function filter() {
    await page.focus('[type="search"]');
    // Any letter could be in the scratch folder's name.
    await page.keyboard.press('!');
  }
  return [
    ['Filter the sessions', filter, '.rows > .empty'],
    ['Clear the filter', press('Backspace'), '.session-row'],
    ['Open the palette', () => openPalette(page), '.palette [role="option"]'],
    ['Search in it', () => page.keyboard.press('a'), '#palette-result-39'],
    ['Close it', press('Escape'), '.overlay:empty'],
    ['Open a session', click('.rail-sessions a'), '.session-columns'],
    ['Go to Deck', click('.rail [href="#/deck"]'), '.widget'],
    ['Draw the tasks', click('.viewscreen .chips button:nth-child(2)'), '.widget[aria-label="Open tasks"]'],
    ['Draw the overview', click('.viewscreen .chips button:first-child'), '.widget[aria-label="Next tasks"]'],
    ['Go to Costs', click('.rail [href="#/costs"]'), '.time-series'],
    ['Go to Limits', click('.rail [href="#/limits"]'), '.page:not(:has(.tabs)) h1'],
    ['Go to Sessions', click('.rail [href="#/"]'), '.session-row'],
  ];
}

async function sample(page: Page, rounds: number): Promise<Map<string, number[]>> {
  const samples = new Map<string, number[]>();
  for (let round = 0; round < rounds; round++) {
    for (const [what, act, result] of interactions(page)) {
      await sleep(150);
      samples.set(what, [...(samples.get(what) ?? []), await timeToPaint(page, act, result)]);
    }
  }
  return samples;
}

export async function measure(): Promise<Figure[]> {
  await using machine = new Machine();
  const relay = await startRelay(machine, ['--no-desktop-notify']);
  await startSessions(relay);
  seedUsage(machine);
  await seedDeck(machine, relay);
  // Otherwise DevTools copies every event to this process, as no person's browser does.
  await using browser = await launchBrowser({ networkEnabled: false });
  const page = await browser.newPage();
  await page.goto(relay.link);
  await page.waitForSelector('.session-row');
  // The first round loads code.
  await sample(page, 1);
  const calm = [...(await sample(page, 4)).values()].flat();

  using _flood = startFlood(relay);
  await sleep(2 * SECOND);
  const [firstEvent, start] = [(await relay.overview()).last_event_id, performance.now()];
  const samples = await sample(page, ROUNDS);
  const span = performance.now() - start;
  const rate = (((await relay.overview()).last_event_id - firstEvent) / span) * SECOND;

  // A page that kept quick by falling behind would show here.
  const lag = await millisecondsOf(async () => {
    await relay.ingest({ state: { session_id: 'late' }, event: { session_id: 'late', kind: 'waiting' } });
    await page.waitForSelector('.urgent a[href$="late"]');
  });

  const all = [...samples.values()].flat();
  return [
    { what: `Events journalled meanwhile, among ${SESSIONS} sessions`, value: rate, unit: 'a second' },
    { what: `Input to painted result, p95 of ${all.length}`, value: percentile(all, 0.95), unit: 'ms', target: TARGET },
    { what: 'The same with no events arriving', value: percentile(calm, 0.95), unit: 'ms' },
    { what: 'Input to painted result, slowest', value: Math.max(...all), unit: 'ms' },
    ...[...samples].map(([what, own]) => ({ what: `${what}, median`, value: median(own), unit: 'ms', target: TARGET })),
    { what: 'A session that starts to wait in the flood, to its card', value: lag, unit: 'ms' },
  ];
}
