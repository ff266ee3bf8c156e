import { copyFileSync, readFileSync, renameSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { amounts, answer, append, ask, KEY, ledger, PLAN, root, useScratchLedger } from '../../tests/rig/ledger.ts';
import { claudeCodeUsage } from '../agents/claude-code/usage.ts';
import { unread } from './read-transcript.ts';
import { saveResponses } from './response-table.ts';

const FIXTURES = join(import.meta.dirname, '../../fixtures');
const ROLLOUT = readFileSync(join(FIXTURES, 'codex/rollout-usage-limit.jsonl'), 'utf8').trim().split('\n');
const WITHOUT_RECORDS = ROLLOUT.filter((line) => !line.includes('"token_usage_record"'));

useScratchLedger();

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
