import { copyFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { COSTS_CHANGED } from '../../shared/costs/report.ts';
import { HOUR, iso, MINUTE } from '../../shared/time.ts';
import { openState } from '../../tests/rig/in-process.ts';
import { loadConfig } from '../setup/config.ts';
import { statePaths } from '../setup/paths.ts';
import { startCosts } from './service.ts';

const TRANSCRIPT = join(import.meta.dirname, '../../fixtures/claude-code/transcript.jsonl');

test.each([
  ["a minute after an agent's work", ['agent'], MINUTE],
  ['after an hour in which no session reported', [], HOUR],
])('a relay that nobody asks keeps the tokens of a transcript %s', async (_, categories, wait) => {
  const root = mkdtempSync(join(tmpdir(), 'bridgedeck-'));
  const stopping = new AbortController();
  onTestFinished(() => {
    stopping.abort();
    vi.useRealTimers();
    rmSync(root, { recursive: true, maxRetries: 10 });
  });
  for (const name of ['HOME', 'CLAUDE_CONFIG_DIR', 'CODEX_HOME']) vi.stubEnv(name, root);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] });
  const transcript = join(root, 'projects/one.jsonl');
  mkdirSync(join(root, 'projects'));
  copyFileSync(TRANSCRIPT, transcript);

  using state = openState(root);
  const { db, core } = state;
  const paths = statePaths(root);
  const { signal } = stopping;
  const scanned = Promise.withResolvers();
  const costs = startCosts({
    ...{ db, core, paths, signal, config: loadConfig(paths), warn: scanned.reject },
    ...{ adapters: [{ source: 'claude-code' }], admissions: { define() {} } },
  });
  core.journal.subscribe((events) => events.some(({ kind }) => kind === COSTS_CHANGED) && scanned.resolve(), signal);
  const event = { at: iso(Date.now()), actor: 'relay', kind: 'turn_ended', session_key: null, summary: 'Done' };
  await core.change('relay', () => ({ events: categories.map((category) => ({ ...event, category })) }));

  await vi.advanceTimersByTimeAsync(wait);
  await scanned.promise;
  rmSync(transcript);
  expect((await costs.report({ by: 'day', labels: [] })).totals.output_tokens).toBe(200);
});
