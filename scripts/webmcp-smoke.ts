import { setTimeout as sleep } from 'node:timers/promises';
import { styleText } from 'node:util';
import type { Page } from 'puppeteer';
import { refusalSchema } from '../shared/smoke/contract.ts';
import type { SmokeDriver } from '../shared/smoke/driver.ts';
import { type CheckResult, runSmoke } from '../shared/smoke/scenario.ts';
import { label, messageOf, visible } from '../shared/text.ts';
import { SECOND } from '../shared/time.ts';
import { callPageTool, launchBrowser } from './lib/browser.ts';
import { demoDriver, isDemo, toolsOf } from './lib/smoke-drivers.ts';

const USAGE = `Usage: npm run smoke -- URL

Checks a console's tools through a real browser's WebMCP. URL is a link from \`bridgedeck open --print\`, or the
console's address with BRIDGEDECK_TOKEN set to a token that has the read and control scopes. It may also be the
address of the demo, where the scenario goes on to approve, edit, execute and resume.`;

const PATIENCE = 10 * SECOND;

function print({ name, problem }: CheckResult): void {
  if (problem === null) console.log(`${styleText('green', 'ok  ')} ${name}`);
  else console.log(`${styleText('red', 'FAIL')} ${name}: ${visible(label(problem, 500))}`);
}

async function signIn(page: Page, url: URL, token: string | undefined): Promise<void> {
  page.setDefaultTimeout(PATIENCE);
  await page.goto(url.href);
  await page
    .waitForFunction(async () => (await document.modelContext?.getTools())?.length)
    .catch(() => {
      throw new Error('The page registered no WebMCP tools. The console is at /app/.');
    });
  if (await isDemo(page)) return;
  if (token && !url.hash.includes('code=')) {
    await page.locator('input[type=password]').fill(token);
    await page.keyboard.press('Enter');
  }

  for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await sleep(50)) {
    // No session has this id, so the probe leaves no trace on a real one.
    const answer = await callPageTool(page, 'get_session', { session_id: 'smoke-probe' });
    if (refusalSchema.safeParse(answer).data?.error.code !== 'NOT_CONNECTED') return;
  }
  throw new Error(
    'It did not connect. A link works once: get another from `bridgedeck open --print`, or check BRIDGEDECK_TOKEN.',
  );
}

function driverFor(page: Page): SmokeDriver {
  return {
    ...toolsOf(page),
    // From Node, as the relay takes no report without a token from a browser.
    async report(document) {
      const response = await fetch(new URL('/relay/api/ingest', page.url()), {
        method: 'POST',
        headers: { 'Content-Type': 'application/json' },
        body: JSON.stringify(document),
        signal: AbortSignal.timeout(PATIENCE),
      });
      const answer = await response.text();
      if (!response.ok) throw new Error(`The relay answered ${response.status}: ${answer}`);
    },
  };
}

async function smoke(url: URL): Promise<boolean> {
  await using browser = await launchBrowser();
  const page = await browser.newPage();
  const problem = await signIn(page, url, process.env.BRIDGEDECK_TOKEN).then(() => null, messageOf);
  print({ name: 'the console opens and signs in', problem });
  if (problem !== null) return false;
  return await runSmoke((await isDemo(page)) ? demoDriver(page) : driverFor(page), print);
}

const url = URL.parse(process.argv[2] ?? '');
if (url?.protocol === 'http:' || url?.protocol === 'https:') {
  const passed = await smoke(url).catch((error) => print({ name: 'the browser runs', problem: messageOf(error) }));
  process.exitCode = passed ? 0 : 1;
} else {
  console.error(USAGE);
  process.exitCode = 2;
}
