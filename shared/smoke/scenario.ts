import { messageOf } from '../text.ts';
import { DEMO_SESSION_KEY, demoChecks } from './demo-checks.ts';
import type { Check, DemoDriver, ListedTool, SmokeDriver } from './driver.ts';
import { expectSevenTools, listingChecks } from './listing-checks.ts';
import { rehearsal } from './rehearsal.ts';

export interface CheckResult {
  name: string;
  /** Null if it passed. */
  problem: string | null;
}

/** Runs the checks, tells `onResult` of each, and says whether all passed. Real sessions are left as they were. */
export async function runSmoke(
  driver: SmokeDriver | DemoDriver,
  onResult: (result: CheckResult) => void,
): Promise<boolean> {
  let passed = true;
  async function check(...[name, run]: Check): Promise<boolean> {
    const problem = await run().then(() => null, messageOf);
    onResult({ name, problem });
    passed &&= problem === null;
    return problem === null;
  }

  let tools: ListedTool[] = [];
  const isConsole = await check('the page registers exactly the seven tools', async () => {
    tools = await driver.listTools();
    expectSevenTools(tools);
  });
  if (!isConsole) return false;
  for (const each of listingChecks(tools)) await check(...each);

  if (!('report' in driver)) {
    if (await check('the demo resets', () => driver.reset(DEMO_SESSION_KEY))) {
      for (const each of demoChecks(driver)) await check(...each);
    }
    return passed;
  }

  const { begin, checks, end } = rehearsal(driver, `smoke-${crypto.randomUUID().slice(0, 8)}`);
  if (await check('a rehearsal session starts and blocks', begin)) {
    for (const each of checks) await check(...each);
  }
  await check('the rehearsal session ends', end);
  return passed;
}
