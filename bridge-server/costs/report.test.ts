import { expect, test } from 'vitest';
import { amounts, answer, append, ask, importText, ledger, NOON, useScratchLedger } from '../../tests/rig/ledger.ts';
import { keepAttribution } from './report.ts';

useScratchLedger();

test('long context and tiers are priced for each response, even within one quarter of an hour', async () => {
  const sonnet = (id: string, usage: object) =>
    answer(id, { model: 'claude-sonnet-4-5-20250929', usage, sessionId: id[0] });
  append(
    'one.jsonl',
    sonnet('long-at', { input_tokens: 100_000, cache_read_input_tokens: 100_000, output_tokens: 1000 }),
    sonnet('long-over', { input_tokens: 100_000, cache_read_input_tokens: 100_001, output_tokens: 1000 }),
    sonnet('batch', { service_tier: 'batch' }),
    answer('fast', { model: 'claude-opus-5-5', usage: { speed: 'fast' }, sessionId: 'f' }),
  );
  // 0.3 + 0.03 + 0.015 at the threshold, and 0.6 + 0.0600006 + 0.0225 over it.
  expect(await amounts({ by: 'session' })).toEqual({ f: 40, b: 7.5, l: 1.0275006 });
});

test.each([
  ['claude-opus-5-6', { speed: 'fast' }, 0.141],
  ['claude-opus-4-8', { speed: 'fast' }, 0.18875],
  ['claude-sonnet-5-6', { inference_geo: 'us' }, 0.046025],
  ['claude-haiku-5-5', { input_tokens: 90_000 }, 0.0634375],
])('%s with %o costs what Claude Code 2.1.358 said that it did', async (model, more, usd) => {
  const usage = {
    ...{ input_tokens: 1000, output_tokens: 700, cache_read_input_tokens: 30_000, cache_creation_input_tokens: 5300 },
    cache_creation: { ephemeral_5m_input_tokens: 300, ephemeral_1h_input_tokens: 5000 },
    server_tool_use: { web_search_requests: 1 },
    ...more,
  };
  append('one.jsonl', answer('a', { model, usage }));
  expect((await ask()).totals.cost_usd).toBe(usd);
});

test("Codex's priority tier lasts until its settings change", async () => {
  const tier = (service_tier?: string) => ({
    type: 'event_msg',
    payload: { type: 'thread_settings_applied', thread_settings: { service_tier } },
  });
  const record = (response_id: string) => ({
    type: 'token_usage_record',
    timestamp: NOON,
    payload: { response_id, model: 'gpt-6-sol', usage: { output_tokens: 1e6 } },
  });
  append('sessions/rollout.jsonl', tier('priority'));
  await ask();
  append('sessions/rollout.jsonl', record('a'), tier(), record('b'));
  expect((await ask()).totals.cost_usd).toBe(20 + 10);
});

test('an unknown model or tier is unpriced, never free, until a price in the config prices its history', async () => {
  append('one.jsonl', answer('a', { model: 'claude-haiku-4-5-turbo' }), answer('b'));
  append('one.jsonl', answer('c', { usage: { service_tier: 'constructor' } }));
  expect(await ask({ by: 'model' })).toMatchObject({
    totals: { cost_usd: 5, unpriced_tokens: 2e6 },
    rows: [{ cost_usd: 5 }, { key: 'claude-haiku-4-5-turbo', cost_usd: null }],
    unpriced_models: ['claude-haiku-4-5 (constructor)', 'claude-haiku-4-5-turbo'],
  });
  const prices = { 'claude-haiku-4-5-turbo': { input: 1, output: 0.1 }, 'claude-haiku-4-5': { input: 1, output: 0.2 } };
  expect((await ask({}, { prices })).totals).toMatchObject({ cost_usd: 0.3, unpriced_tokens: 1e6 });
});

test('days begin at midnight in the zone, also where that is half past the hour', async () => {
  append(
    'one.jsonl',
    answer('a', { timestamp: '2026-12-31T18:29:59.999Z' }),
    answer('b', { timestamp: '2026-12-31T18:30:00Z' }),
  );
  importText('date,amount\n2027-01-01,7');
  expect(await amounts({ time_zone: 'Asia/Kolkata' })).toEqual({ '2026-12-31': 5, '2027-01-01': 5 });
  expect(await amounts({ time_zone: 'Asia/Kolkata', by: 'month', from: '2027-01-01' })).toEqual({ '2027-01': 5 });
  const inHawaii = { time_zone: 'Pacific/Honolulu', from: '2027-01-01', to: '2027-01-01' };
  expect((await ask(inHawaii)).totals).toMatchObject({ cost_usd: 0, revenue_usd: 7 });
});

test('costs go to the innermost project, or to the directory that their session works in', async () => {
  keepAttribution(ledger, {
    projects: [
      { id: 'all', aliases: [], directory: '/work', labels: [] },
      { id: 'app', aliases: ['Shop'], directory: '/work/app', labels: ['team:web'] },
    ],
    sessions: [{ session_id: 'told', project: 'app', labels: ['area:ai'] }],
  });
  append('one.jsonl', answer('a', { cwd: '/work/app/src' }), answer('b', { cwd: '/work/apple' }));
  append('told.jsonl', answer('c', { sessionId: 'told', cwd: '/tmp' }));
  append('x.jsonl', answer('d', { sessionId: 'x', cwd: '/x/deep' }), answer('e', { sessionId: 'x', cwd: '/x' }));
  importText('date,amount\n2027-01-02,7', { kind: 'cloud', project: 'shop', labels: ['area:ai'] });

  expect(await amounts({ by: 'project' })).toEqual({ app: 10, '/x': 10, all: 5 });
  expect(await amounts({ by: 'label' })).toEqual({ '(none)': 15, 'team:web': 10, 'area:ai': 5 });
  expect((await ask({ project: 'shop', labels: ['area:ai'] })).totals).toMatchObject({ cost_usd: 5, spend_usd: 7 });
  const rules = [{ directory: '/x', project: 'all', labels: ['kind:toy'] }];
  expect(await amounts({ by: 'project', labels: ['kind:toy'] }, 'cost_usd', { rules })).toEqual({ all: 10 });
});

test("a caller bound to a project learns nothing of another's costs, caps or paths", async () => {
  keepAttribution(ledger, { projects: [{ id: 'app', aliases: [], directory: '/work/app', labels: [] }], sessions: [] });
  append('one.jsonl', answer('a'), answer('b', { cwd: '/secret', model: 'secret' }), '{');
  const caps = [
    { name: 'secret', limit_usd: 1 },
    { name: 'own', limit_usd: 1, project: 'app' },
  ];
  const seen = await ask({ by: 'project' }, { caps }, 'app');
  expect(seen).toMatchObject({ totals: { output_tokens: 1e6 }, caps: [{ name: 'own' }], skipped: { places: [] } });
  expect(JSON.stringify(seen)).not.toContain('secret');
  await expect(ask({ project: '/secret' }, {}, 'app')).rejects.toMatchObject({ code: 'FORBIDDEN' });
});
