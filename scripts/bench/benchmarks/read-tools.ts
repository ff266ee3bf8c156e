import type { Page } from 'puppeteer';
import { iso } from '../../../shared/time.ts';
import { Transcript } from '../../../tests/console/transcript.ts';
import { Machine } from '../../../tests/rig/machine.ts';
import { openStore } from '../../../tests/rig/owner.ts';
import { startRelay } from '../../../tests/rig/relay.ts';
import { launchBrowser } from '../../lib/browser.ts';
import type { Figure } from '../figure.ts';
import { median, percentile } from '../sampling.ts';

const EVENTS = 100_000;
const CALLS = 200;
const READS: [string, object][] = [
  ['get_session', {}],
  ['get_events', {}],
  ['get_events', { kinds: ['failure'] }],
  ['get_events', { kinds: ['tool_use'] }],
  ['get_routes', {}],
  ['get_replay', {}],
];

/** All in the session that is read, which is the worst case. */
function storeEvents(machine: Machine, sessionKey: string): void {
  using db = openStore(machine);
  db.prepare(`
    WITH RECURSIVE counter (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counter WHERE n < ?)
    INSERT INTO events (at, category, kind, actor, session_key, summary)
    SELECT ?, 'agent', 'tool_use', 'claude-code', ?, 'Read: src/parser/step-' || n || '.ts' FROM counter
  `).run(EVENTS, iso(Date.now()), sessionKey);
  db.prepare(`INSERT INTO event_counts VALUES (?, 'agent', 'tool_use', ?)`).run(sessionKey, EVENTS);
}

function timeCalls(page: Page, name: string, input: object): Promise<number[]> {
  return page.evaluate(
    async (name, input, calls) => {
      const tool = (await document.modelContext?.getTools())?.find((listed) => listed.name === name);
      if (!tool || !document.modelContext) throw new Error(`The console has no ${name}.`);
      const samples: number[] = [];
      while (samples.length < calls) {
        // An agent thinks between calls.
        await new Promise((resolve) => setTimeout(resolve, 20));
        const start = performance.now();
        const result = await document.modelContext.executeTool(tool, input);
        samples.push(performance.now() - start);
        if (!JSON.parse(result).ok) throw new Error(result);
      }
      return samples;
    },
    name,
    input,
    CALLS,
  );
}

export async function measure(): Promise<Figure[]> {
  await using machine = new Machine();
  const { key } = new Transcript(machine).prompt('Fix the build').answer('claude-opus-5-6', 'Done.').overload();
  const first = await startRelay(machine, ['--no-desktop-notify']);
  await first.session({ key });
  await first.stop();
  storeEvents(machine, key);

  const relay = await startRelay(machine, ['--no-desktop-notify']);
  const { total } = await relay.tool<{ total: number }>('get_events');
  if (total < EVENTS) throw new Error(`The relay holds only ${total} events.`);
  await using browser = await launchBrowser();
  const page = await browser.newPage();
  await page.goto(relay.link);
  await page.waitForSelector('.card.urgent');

  const figures: Figure[] = [];
  for (const [name, input] of READS) {
    const samples = await timeCalls(page, name, input);
    const what = `${name} ${JSON.stringify(input)} through WebMCP, with ${EVENTS.toLocaleString('en')} events`;
    figures.push(
      { what: `${what}, p95`, value: percentile(samples, 0.95), unit: 'ms', target: { atMost: 15 } },
      { what: `${what}, median`, value: median(samples), unit: 'ms' },
    );
  }
  return figures;
}
