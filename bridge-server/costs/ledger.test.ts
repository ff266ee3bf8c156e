import {
  appendFileSync,
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { costQuery } from '../../shared/costs/report.ts';
import { costSettings } from '../../shared/costs/settings.ts';
import { readStatement } from '../../shared/costs/statements/read.ts';
import { claudeCodeUsage } from '../agents/claude-code/usage.ts';
import { statePaths } from '../setup/paths.ts';
import { takeAlerts } from './cap-alerts.ts';
import { addImport, listImports, readyImport, removeImport } from './imports.ts';
import { type Ledger, openLedger } from './ledger.ts';
import { unread } from './read-transcript.ts';
import { keepAttribution, reckoningOf, report } from './report.ts';
import { saveResponses } from './response-table.ts';
import { catchUp } from './scan.ts';

const FIXTURES = join(import.meta.dirname, '../../fixtures');
const NOON = '2027-01-02T12:00:00.000Z';
const KEY = { type: 'api-request-route', provider: 'firstParty', credential: 'key' };
const PLAN = { ...KEY, credential: 'login' };
const ROLLOUT = readFileSync(join(FIXTURES, 'codex/rollout-usage-limit.jsonl'), 'utf8').trim().split('\n');
const WITHOUT_RECORDS = ROLLOUT.filter((line) => !line.includes('"token_usage_record"'));

let root: string;
let ledger: Ledger;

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

function append(name: string, ...lines: (object | string)[]): string {
  const path = join(root, name.includes('sessions/') ? name : `projects/app/${name}`);
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, lines.map((line) => `${typeof line === 'string' ? line : JSON.stringify(line)}\n`).join(''));
  return path;
}

/** By default a million tokens out of Haiku 4.5, which cost $5. */
function answer(id: string, { model = 'claude-haiku-4-5', usage = {}, ...line } = {}) {
  const message = { id, model, content: 'Confidential', usage: { output_tokens: 1e6, ...usage } };
  return { type: 'assistant', sessionId: 'one', cwd: '/work/app', timestamp: NOON, message, ...line };
}

const reckoning = ({ billing = {}, ...costs } = {}) =>
  reckoningOf(ledger, { billing, models: {}, costs: costSettings.parse(costs) });

async function ask(query = {}, settings = {}, only?: string) {
  const homes = ['claude-code', 'codex'].map((source) => ({ source, folder: root }));
  const skipped = await catchUp(ledger, statePaths(root), homes);
  return report(reckoning(settings), { query: costQuery.parse(query), only }, skipped);
}

async function amounts(query = {}, field = 'cost_usd', settings = {}) {
  return Object.fromEntries((await ask(query, settings)).rows.map((row) => [row.key, row[field]]));
}

const importText = (text: string, options = {}) =>
  addImport(ledger, readyImport('a.csv', readStatement(text, options)));

test("a captured session comes to what Claude Code's own count says, with both cache lifetimes", async () => {
  copyFileSync(join(FIXTURES, 'claude-code/transcript.jsonl'), append('captured.jsonl'));
  expect((await ask()).totals).toMatchObject({
    ...{ input_tokens: 400, output_tokens: 200, cache_read_tokens: 8000, cache_write_tokens: 1200 },
    ...{ cost_usd: 0.0156, spend_usd: 0.0156 },
  });
});

test('a response that streams across two scans counts once, with its final figures', async () => {
  append('one.jsonl', answer('a', { usage: { output_tokens: 3 } }));
  expect((await ask()).totals.output_tokens).toBe(3);
  append('one.jsonl', answer('a'), answer('b'), ...['b', 'a'].map((id) => answer(id, { usage: { output_tokens: 3 } })));
  expect((await ask()).totals.output_tokens).toBe(2e6);
});

test.each([true, false])(
  "a fork's copies stay its parent's, on the parent's plan (fork read first: %s)",
  async (first) => {
    const copy = answer('a', { sessionId: 'fork', requestSessionId: 'one' });
    const files = [
      () => append('one.jsonl', PLAN, answer('a')),
      () => append('fork.jsonl', KEY, copy, answer('b', { sessionId: 'fork' })),
    ];
    for (const write of first ? files.reverse() : files) await ask(write() && {});
    expect(await amounts({ by: 'session' }, 'shadow_usd')).toEqual({ one: 5, fork: 0 });
    expect(await amounts({ by: 'session' }, 'spend_usd')).toEqual({ one: 0, fork: 5 });
  },
);

test('a subagent is on the plan of its session, and a session that names no payer is neither shadow nor spend', async () => {
  append('one.jsonl', PLAN, answer('a'));
  append('one/subagents/agent-1.jsonl', answer('b'));
  append('two.jsonl', answer('c', { sessionId: 'two' }));
  expect((await ask()).totals).toMatchObject({ cost_usd: 15, shadow_usd: 10, unknown_billing_usd: 5, spend_usd: 0 });
  expect((await ask({}, { billing: { 'claude-code': 'metered' } })).totals.spend_usd).toBe(15);
});

test("a copy that does not name its origin stays the older file's, whichever is read first", async () => {
  for (const [id, order] of Object.entries({ a: [1, 2], b: [2, 1] })) {
    for (const born of order) {
      const response = claudeCodeUsage.read(answer(id, { sessionId: `born-${born}` }), unread().known);
      ledger.write(() => saveResponses(ledger, [{ response, source: 'claude-code', born }]));
    }
  }
  expect(await amounts({ by: 'session' })).toEqual({ 'born-1': 10 });
});

test('a subagent of a session that was on both a plan and a key is neither shadow nor spend', async () => {
  append('one.jsonl', PLAN, answer('a'), KEY, answer('b'));
  append('one/subagents/agent-1.jsonl', answer('c'));
  expect((await ask()).totals).toMatchObject({ shadow_usd: 5, spend_usd: 5, unknown_billing_usd: 5 });
});

test("a Codex subagent's tokens go to the session that its records name", async () => {
  const records = ROLLOUT.filter((line) => line.includes('"token_usage_record"'));
  append('sessions/child.jsonl', { type: 'session_meta', payload: { id: 'child' } }, ...records);
  expect(await amounts({ by: 'session' }, 'output_tokens')).toEqual({ [JSON.parse(ROLLOUT[0]).payload.id]: 200 });
});

test('history outlives archiving, truncation and clean-up, and holds nothing that was said', async () => {
  const rollout = append('sessions/2027/01/02/rollout.jsonl');
  copyFileSync(join(FIXTURES, 'codex/rollout-usage-limit.jsonl'), rollout);
  const path = append('one.jsonl', answer('a'), '{"text":"Confidential', answer('b'));
  const { totals, skipped } = await ask();
  expect(totals.output_tokens).toBe(2_000_200);
  expect(skipped).toEqual({ count: 1, places: [`${path}:2`] });
  expect((await ask()).skipped).toEqual(skipped);

  renameSync(rollout, append('archived_sessions/rollout.jsonl'));
  writeFileSync(path, '');
  expect((await ask()).totals).toEqual(totals);
  rmSync(join(root, 'projects'), { recursive: true });
  expect(await ask()).toMatchObject({ totals, skipped: { count: 0 } });
  for (const file of [ledger.path, `${ledger.path}-wal`]) {
    expect(readFileSync(file, 'latin1')).not.toMatch(/Confidential|mock reply/);
    expect(statSync(file).mode & 0o777).toBe(0o600);
  }
});

test('a file that cannot be opened is named, and the rest is kept', async () => {
  const loop = join(dirname(append('one.jsonl', answer('a'))), 'loop.jsonl');
  symlinkSync(loop, loop);
  expect(await ask()).toMatchObject({ totals: { cost_usd: 5 }, skipped: { count: 1, places: [loop] } });
});

test("a project's folder that is a link is followed, once", async () => {
  const elsewhere = join(root, 'elsewhere');
  const folder = dirname(append('one.jsonl', answer('a')));
  renameSync(folder, elsewhere);
  symlinkSync(elsewhere, folder);
  symlinkSync(dirname(folder), join(elsewhere, 'back'));
  expect(await ask()).toMatchObject({ totals: { cost_usd: 5 }, skipped: { count: 0 } });
});

test('a response whose final line is in the next quarter of an hour leaves the sum of the first', async () => {
  append('one.jsonl', answer('a', { usage: { output_tokens: 3 }, timestamp: '2027-01-01T23:59:59Z' }));
  await ask();
  append('one.jsonl', answer('a'));
  expect(await amounts({}, 'output_tokens')).toEqual({ '2027-01-02': 1e6 });
});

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

test('an older rollout, with running totals only, comes to what its records would, also once archived or resumed', async () => {
  const totals = { input_tokens: 2000, cache_read_tokens: 1600, cache_write_tokens: 400, output_tokens: 200 };
  const overflow = { total_token_usage: { total_tokens: 475_000 }, last_token_usage: { output_tokens: 50 } };
  for (const line of [...WITHOUT_RECORDS, { type: 'event_msg', payload: { type: 'token_count', info: overflow } }]) {
    append('sessions/old.jsonl', line);
    await ask();
  }
  append('archived_sessions/old.jsonl', ...WITHOUT_RECORDS);
  expect(await ask({ model: 'GPT-6.1-Sol' })).toMatchObject({ totals, skipped: { count: 0 } });
  append('sessions/old.jsonl', ...ROLLOUT);
  expect((await ask()).totals.output_tokens).toBe(400);
});

test("an older fork, whose responses cannot be told from its parent's, is named and not counted", async () => {
  append('sessions/old.jsonl', ...WITHOUT_RECORDS);
  const fork = append('sessions/fork.jsonl', { type: 'session_meta', payload: { id: 'fork' } }, ...WITHOUT_RECORDS);
  const { totals, skipped } = await ask();
  expect([totals.output_tokens, skipped.places[0]]).toEqual([200, expect.stringContaining(fork)]);
});

test("a handed-off thread's only response is on the plan whose limits follow it", async () => {
  const header = { type: 'session_meta', payload: { id: 'moved', model_provider: 'openai' } };
  const [record, count] = ROLLOUT.filter((line) => line.includes('"cached_input_tokens"'));
  append('sessions/moved.jsonl', header, record);
  const { cost_usd } = (await ask()).totals;
  append('sessions/moved.jsonl', count);
  expect((await ask()).totals).toMatchObject({ output_tokens: 50, shadow_usd: cost_usd, unknown_billing_usd: 0 });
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

test("a vendor's bill stands in for the metered tokens of its days, but not for those after it was imported", async () => {
  const at = (id: string, time: string) => answer(id, { timestamp: `2027-01-${time}:00Z` });
  append('one.jsonl', KEY, at('a', '01T23:59'), at('b', '03T10:00'), at('c', '04T12:04'), at('d', '04T12:06'));
  vi.setSystemTime('2027-01-04T12:05:00Z');
  const bill = 'date,amount\n2027-01-02,1.10\n2027-01-04,2.20';
  const { id } = importText(bill, { kind: 'api', vendor: 'anthropic' });
  importText('date,amount\n2027-01-01,100', { kind: 'api', vendor: 'openai' });
  const expected = { '2027-01-01': 105, '2027-01-02': 1.1, '2027-01-03': 0, '2027-01-04': 7.2 };
  expect(await amounts({}, 'spend_usd')).toEqual(expected);

  vi.setSystemTime('2027-01-05T00:00:00Z');
  importText(bill, { kind: 'api', vendor: 'anthropic' });
  expect(await amounts({}, 'spend_usd')).toEqual(expected);
  removeImport(ledger, id);
  expect((await ask()).totals).toMatchObject({ cost_usd: 20, spend_usd: 120 });
});

test('a restated bill replaces the earlier one until it is removed, and an import that fails changes nothing', async () => {
  const spend = async () => (await ask()).totals.spend_usd;
  const header = 'ChargePeriodStart,BilledCost,BillingCurrency,ProviderName,ServiceName\n';
  const bill = (...costs: number[]) =>
    header + costs.map((cost) => `2027-01-02T00:00:00Z,${cost},USD,AWS,S3\n`).join('');
  importText(bill(0.1, 0.2));
  expect(await spend()).toBe(0.3);
  const restated = importText(bill(0.25));
  expect([await spend(), restated.replaced]).toEqual([0.25, { lines: 2, usd: 0.3 }]);

  const broken = readyImport('b.csv', readStatement(bill(1, 2)));
  broken.lines[1].vendor = null;
  expect(() => addImport(ledger, broken)).toThrow();
  expect([await spend(), listImports(ledger).length]).toEqual([0.25, 2]);
  removeImport(ledger, restated.id);
  expect(await spend()).toBe(0.3);
});

const focusBill = (...rows: string[]) =>
  [
    'ProviderName,SubAccountId,ServiceName,BilledCost,ChargePeriodStart,ChargePeriodEnd',
    ...rows.map((row) => `AWS,${row}`),
  ].join('\n');

test("a charge that a restated bill drops is gone, but not another part's, account's or day's", async () => {
  const spend = async () => (await ask()).totals.spend_usd;
  const bill = (...charges: string[]) => importText(focusBill(...charges.map((charge) => `${charge},2027-01-02,`)));
  importText(
    focusBill(...['a,S3,1', 'a,EC2,2', 'a,RDS,4', 'b,S3,8'].map((row) => `${row},2027-01-02,`), 'a,S3,16,2027-01-01,'),
  );
  bill('a,SQS,32', 'a,SES,64');
  expect(await spend()).toBe(127);
  for (const _ of ['once', 'again']) {
    expect(bill('a,S3,1', 'a,EC2,2').replaced).toEqual({ lines: 3, usd: 7 });
    expect(await spend()).toBe(123);
  }
  removeImport(ledger, listImports(ledger)[0].id);
  expect(await spend()).toBe(127);
  bill('a,S3,1');
  expect(await spend()).toBe(127);
});

test.each([
  ['storage alone', focusBill('a,S3,1,2027-01-02,2027-01-03'), 6],
  ['an earlier hour', focusBill('a,Amazon Bedrock,1,2027-01-02T10:00Z,2027-01-02T11:00Z'), 6],
  ['a later hour', focusBill('a,Amazon Bedrock,1,2027-01-02T12:05Z,2027-01-02T13:05Z'), 6],
  ['a day in another zone', focusBill('a,Amazon Bedrock,1,2027-01-01T18:30Z,2027-01-02T18:30Z'), 1],
  ['a month in one line', focusBill('a,Amazon Bedrock,1,2027-01-01,2027-02-01'), 1],
  ['a month in a table', 'date,vendor,item,cost\nJan 2027,aws,Bedrock,1', 1],
])("a cloud's bill for %s neither hides nor doubles the tokens at noon", async (_, bill, spend) => {
  append('one.jsonl', { ...KEY, provider: 'bedrock' }, answer('a'));
  importText(bill, { kind: 'cloud' });
  expect((await ask()).totals.spend_usd).toBe(spend);
});

test('a cap tells of each threshold once in a period, and a plan never fills a cap on spend', async () => {
  const caps = [{ name: 'Week', period: 'week', limit_usd: 12.5 }];
  const alertsAfter = async (id: string, timestamp: string) => {
    vi.setSystemTime(timestamp);
    append('one.jsonl', KEY, answer(id, { timestamp }), PLAN, answer(`${id} flat`, { timestamp }));
    await ask();
    return takeAlerts(reckoning({ caps })).map(({ title, body }) => `${title}: ${body}`);
  };
  expect(await alertsAfter('a', '2027-01-04T00:00:00Z')).toEqual([]);
  expect(await alertsAfter('b', '2027-01-05T00:00:00Z')).toEqual([
    'The cap "Week" has reached 80%: $10.00 of $12.50 in spend since 2027-01-04.',
  ]);
  expect(await alertsAfter('b', '2027-01-06T00:00:00Z')).toEqual([]);
  expect(await alertsAfter('c', '2027-01-10T23:59:00Z')).toEqual([expect.stringContaining('100%')]);
  expect(await alertsAfter('d', '2027-01-10T23:59:30Z')).toEqual([]);
  expect(await alertsAfter('e', '2027-01-11T00:00:00Z')).toEqual([]);
  expect(await alertsAfter('f', '2027-01-11T00:00:01Z')).toEqual([expect.stringContaining('80%')]);
});
