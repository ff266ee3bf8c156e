import { appendFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, vi } from 'vitest';
import { addImport, readyImport } from '../../bridge-server/costs/imports.ts';
import { type Ledger, openLedger } from '../../bridge-server/costs/ledger.ts';
import { reckoningOf, report } from '../../bridge-server/costs/report.ts';
import { catchUp } from '../../bridge-server/costs/scan.ts';
import { statePaths } from '../../bridge-server/setup/paths.ts';
import { type CostTotals, costQuery } from '../../shared/costs/report.ts';
import { costSettings } from '../../shared/costs/settings.ts';
import { readStatement } from '../../shared/costs/statements/read.ts';

export const NOON = '2027-01-02T12:00:00.000Z';
export const KEY = { type: 'api-request-route', provider: 'firstParty', credential: 'key' };
export const PLAN = { ...KEY, credential: 'login' };

export let root: string;
export let ledger: Ledger;

/** Gives each test of the calling file an empty ledger, in UTC and at a fixed time. */
export function useScratchLedger(): void {
  beforeEach(() => {
    vi.stubEnv('TZ', 'UTC');
    vi.setSystemTime('2027-01-04T12:00:00Z');
    root = mkdtempSync(join(tmpdir(), 'bridgedeck-'));
    ledger = openLedger(statePaths(root).ledger);
  });

  afterEach(() => {
    vi.useRealTimers();
    ledger.close();
    rmSync(root, { recursive: true });
  });
}

export function append(name: string, ...lines: (object | string)[]): string {
  const path = join(root, name.includes('sessions/') ? name : `projects/app/${name}`);
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, lines.map((line) => `${typeof line === 'string' ? line : JSON.stringify(line)}\n`).join(''));
  return path;
}

/** By default a million tokens out of Haiku 4.5, which cost $5. */
export function answer(id: string, { model = 'claude-haiku-4-5', usage = {}, ...line } = {}) {
  const message = { id, model, content: 'Confidential', usage: { output_tokens: 1e6, ...usage } };
  return { type: 'assistant', sessionId: 'one', cwd: '/work/app', timestamp: NOON, message, ...line };
}

export const reckoning = ({ billing = {}, ...costs } = {}) =>
  reckoningOf(ledger, { billing, models: {}, costs: costSettings.parse(costs) });

export async function ask(query = {}, settings = {}, only?: string) {
  const homes = ['claude-code', 'codex'].map((source) => ({ source, folder: root }));
  const skipped = await catchUp(ledger, statePaths(root), homes);
  return report(reckoning(settings), { query: costQuery.parse(query), only }, skipped);
}

export async function amounts(query = {}, field: keyof CostTotals = 'cost_usd', settings = {}) {
  return Object.fromEntries((await ask(query, settings)).rows.map((row) => [row.key, row[field]]));
}

export const importText = (text: string, options = {}) =>
  addImport(ledger, readyImport('a.csv', readStatement(text, options)));
