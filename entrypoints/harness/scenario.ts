import * as z from 'zod';
import type { SmokeDriver } from '../../shared/smoke/driver.ts';
import { type CheckResult, runSmoke } from '../../shared/smoke/scenario.ts';
import { type Link, relayOf } from '../extension/link.ts';
import { callTool, listTools } from '../extension/page-tools.ts';

// An extension's CSP forbids the code that zod would generate.
z.config({ jitless: true });

export interface TimedResult extends CheckResult {
  ms: number;
}

/** Runs the smoke scenario in a tab that holds the paired relay's console. */
export async function runScenario(paired: Link, tabId: number, onResult: (result: TimedResult) => void) {
  const driver: SmokeDriver = {
    listTools: () => listTools(tabId),
    callTool: async (name, input) => JSON.parse(await callTool(tabId, name, input, 'writes')),
    report: (body) => relayOf(paired).json('ingest', { body }),
  };
  let start = performance.now();
  await runSmoke(driver, (result) => {
    onResult({ ...result, ms: Math.round((performance.now() - start) * 10) / 10 });
    start = performance.now();
  });
}
