import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { generateHistory } from '../scripts/bench/transcripts.ts';
import { COSTS_CHANGED, type CostReport } from '../shared/costs/report.ts';
import { DAY, HOUR, iso } from '../shared/time.ts';
import { inOrder, startAnthropicMock } from './rig/anthropic/mock.ts';
import * as anthropic from './rig/anthropic/replies.ts';
import { installClaudeCode } from './rig/claude-code.ts';
import { CODEX_MODEL, installCodex } from './rig/codex.ts';
import { writeConfig } from './rig/jobs.ts';
import { Machine } from './rig/machine.ts';
import { startOpenAiMock } from './rig/openai/mock.ts';
import * as openai from './rig/openai/replies.ts';
import { ask, openAiClient } from './rig/openai-client.ts';
import { approveProposal, journalOf } from './rig/proposals.ts';
import { startRelay } from './rig/relay.ts';
import { until } from './rig/until.ts';
import { startWebhookReceiver } from './rig/webhook-receiver.ts';
import { approveNext, consoleToken } from './rig/workflows.ts';

const costs = (machine: Machine, ...flags: string[]) => machine.json<CostReport>('costs', ...flags);
const rowsOf = ({ rows }: CostReport) => Object.fromEntries(rows.map((row) => [row.key, row]));

const CODEX_REPLY = openai.say('Done.');
/** As the mock counts them. */
const CODEX_OUTPUT = Math.ceil(JSON.stringify(CODEX_REPLY.output).length / 4);

test('real sessions count once across a subagent, forks and a handoff, and outlive their files', async () => {
  await using machine = new Machine();
  const delegate = anthropic.callTool('Agent', {
    description: 'Look',
    prompt: 'Look',
    subagent_type: 'general-purpose',
  });
  const claudeApi = machine.own(await startAnthropicMock(inOrder(delegate, anthropic.say('Done.'))));
  const claude = installClaudeCode(machine, claudeApi, 'subscription');
  const codex = installCodex(machine, machine.own(await startOpenAiMock(() => CODEX_REPLY)), 'subscription');
  const relay = await startRelay(machine, ['--no-desktop-notify', '--dry-run']);

  const parent = await claude.print('Fix the build');
  const fork = await claude.print('Try another way', ['--resume', parent.session_id, '--fork-session']);
  const thread = await codex.exec('Review it');
  const threadFork = await codex.exec('And again', ['fork', thread.session_id]);

  claudeApi.respond = () => anthropic.subscriptionLimit(new Date(Date.now() + HOUR));
  await claude.print('Go on', ['--resume', fork.session_id]);
  await relay.tool('execute_handoff', await approveProposal(machine, relay, `claude-code:${fork.session_id}`));
  const moved = await machine.json<{ session_id: string }>('resume', '--dry-run');
  await codex.exec('Carry on', ['resume', moved.session_id]);

  const report = await costs(machine, '--by', 'session');
  const rows = rowsOf(report);
  // Claude Code's own total includes its subagents, and for a fork all that its parent spent.
  expect(rows[parent.session_id].cost_usd).toBeCloseTo(parent.total_cost_usd, 12);
  expect(rows[fork.session_id].cost_usd).toBeCloseTo(fork.total_cost_usd - parent.total_cost_usd, 12);
  for (const { session_id } of [thread, threadFork, moved]) expect(rows[session_id].output_tokens).toBe(CODEX_OUTPUT);
  for (const { session_id } of [parent, fork, thread])
    expect(rows[session_id].shadow_usd).toBe(rows[session_id].cost_usd);
  expect(report).toMatchObject({
    rows: { length: 5 },
    totals: { spend_usd: 0, unpriced_tokens: 0 },
    skipped: { count: 0 },
  });
  expect((await relay.get('/relay/api/costs?by=session')).body).toEqual(report);

  await relay.stop();
  for (const folder of [machine.claudeDir, machine.codexDir]) rmSync(folder, { recursive: true, maxRetries: 10 });
  expect((await costs(machine, '--by', 'project')).rows).toEqual([{ key: machine.project, ...report.totals }]);
});

test('completions on a key leave no transcript but are spend, and a cap tells of it once, also after a restart', async () => {
  await using machine = new Machine();
  installClaudeCode(machine, machine.own(await startAnthropicMock()));
  const codex = installCodex(machine, machine.own(await startOpenAiMock(() => CODEX_REPLY)));
  const webhook = machine.own(await startWebhookReceiver());
  const profiles = { haiku: { worker: 'claude-code', model: 'haiku' }, gpt: { worker: 'codex' } };
  writeConfig(machine, { profiles, costs: { caps: [{ name: 'Keys', limit_usd: 1e-6 }] } });
  const flags = ['--no-desktop-notify', '--notify', webhook.url];
  const relay = await startRelay(machine, flags);
  const client = await openAiClient(relay);
  const { usage } = await client.chat.completions.create(ask('bridge/haiku'));
  await client.chat.completions.create(ask('bridge/gpt'));
  await codex.exec('Review it');

  const report = (await relay.get<CostReport>('/relay/api/costs?by=model')).body;
  expect(rowsOf(report)).toEqual({
    'claude-haiku-5-5': expect.objectContaining({
      input_tokens: usage.prompt_tokens,
      output_tokens: usage.completion_tokens,
    }),
    [CODEX_MODEL]: expect.objectContaining({ output_tokens: 2 * CODEX_OUTPUT }),
  });
  expect(report.totals.spend_usd).toBe(report.totals.cost_usd);
  expect(report.caps).toMatchObject([{ name: 'Keys', used_usd: report.totals.spend_usd }]);
  const told = (title: string) =>
    webhook.deliveries.filter(({ body }) => JSON.parse(body).title?.includes(title)).length;
  await until(() => told('"Keys" has reached 100%'));

  await relay.stop();
  const caps = ['Keys', 'Later'].map((name) => ({ name, limit_usd: 1e-6 }));
  writeConfig(machine, { profiles, costs: { caps } });
  const again = await startRelay(machine, flags);
  expect((await again.get<CostReport>('/relay/api/costs')).body.totals).toEqual(report.totals);
  await until(() => told('"Later"'));
  expect(told('"Keys"')).toBe(1);
});

test("a completion that went through a cloud is on that cloud's bill, and not on Anthropic's", async () => {
  await using machine = new Machine();
  const api = machine.own(await startAnthropicMock());
  installClaudeCode(machine, api);
  Object.assign(machine.env, {
    CLAUDE_CODE_USE_FOUNDRY: '1',
    ANTHROPIC_FOUNDRY_BASE_URL: api.url,
    ANTHROPIC_FOUNDRY_API_KEY: 'made-up-for-tests',
  });
  writeConfig(machine, { profiles: { haiku: { worker: 'claude-code', model: 'claude-haiku-4-5' } } });
  const relay = await startRelay(machine, ['--no-desktop-notify']);
  await (await openAiClient(relay)).chat.completions.create(ask('bridge/haiku'));
  const { cost_usd } = (await costs(machine)).totals;
  expect(cost_usd).toBeGreaterThan(0);

  async function spendAfterBillOf(vendor: string, kind: string) {
    const days = [-DAY, DAY].map((span) => `${iso(Date.now() + span).slice(0, 10)},Claude,1`);
    writeFileSync(join(machine.project, 'bill.csv'), ['date,item,cost', ...days].join('\n'));
    await costs(machine, 'import', 'bill.csv', '--kind', kind, '--vendor', vendor);
    return (await costs(machine)).totals.spend_usd;
  }
  expect(await spendAfterBillOf('anthropic', 'api')).toBeCloseTo(2 + Number(cost_usd), 12);
  expect(await spendAfterBillOf('azure', 'cloud')).toBe(4);
});

test('commands and a relay that all start a first scan at once, on several threads, agree with the generator', async () => {
  await using machine = new Machine();
  const { input_tokens, output_tokens, cache_read_tokens, cache_write_tokens } = generateHistory({
    folder: machine.claudeDir,
    bytes: 60e6,
  });
  const relay = await startRelay(machine, ['--no-desktop-notify']);
  await relay.token();
  const served = relay.get<CostReport>('/relay/api/costs').then(({ body }) => body);
  for (const { totals } of await Promise.all([served, costs(machine), costs(machine)]))
    expect(totals).toMatchObject({ input_tokens, output_tokens, cache_read_tokens, cache_write_tokens });
});

test("the command imports a file once, names what it cannot read, and keeps a bill's text as text", async () => {
  await using machine = new Machine();
  const relay = await startRelay(machine, ['--no-desktop-notify']);
  const write = (text: string | Buffer) => writeFileSync(join(machine.project, 'bill.csv'), text);
  const importBill = () =>
    machine.bridgedeck(
      'costs',
      'import',
      'bill.csv',
      '--kind',
      'cloud',
      '--label',
      'area:ai',
      '--currency',
      'EUR',
      '--rate',
      'EUR=2',
    );
  write('date;amount;description\n31.12.2026;1.234,50;=HYPERLINK(1)\nsoon;1;x\n01.01.2027;0,25;\x1b[2Jdisk\n');
  expect((await importBill()).stdout).toMatch(
    /2 lines from 2026-12-31 to 2027-01-01, \$2,469\.50.*bill\.csv:3: "soon"/s,
  );
  expect((await journalOf(relay, 'relay')).map(({ kind }) => kind)).toEqual([COSTS_CHANGED]);
  await importBill();

  write(Buffer.from('date;amount\n01.01.2027;9\xa4', 'latin1'));
  expect(await importBill()).toMatchObject({ code: 1, stderr: expect.stringContaining('not UTF-8') });
  expect((await costs(machine, '--label', 'area:ai')).totals.spend_usd).toBe(2469.5);
  expect((await machine.bridgedeck('costs', '--by', 'model')).stdout).toContain('\\u{1b}[2Jdisk');
  const csv = (await machine.bridgedeck('costs', '--by', 'model', '--month', '2026-12', '--csv')).stdout;
  expect(csv.split('\r\n').slice(1)).toEqual([`"'=HYPERLINK(1)",0,0,0,0,0,0,0,0,2469,0`, '']);
  expect((await relay.get('/relay/api/costs.csv?by=model&to=2026-12-31&labels=area:ai')).body).toBe(csv);

  const { imports } = await machine.json<{ imports: { id: string }[] }>('costs', 'imports');
  expect(imports).toHaveLength(1);
  await machine.json('costs', 'remove', imports[0].id);
  expect((await costs(machine)).rows).toEqual([]);
  const perUser = await machine.json(
    'costs',
    'per-user',
    'claude-haiku-4-5',
    '--batch-share',
    '1',
    '--input-tokens',
    '7500',
  );
  expect(perUser.cost_usd).toBeCloseTo(0.5, 12);
});

test("a tab's import waits for the person, even over a restart, and its lines stay out of the audit log", async () => {
  await using machine = new Machine();
  const first = await startRelay(machine, ['--no-desktop-notify']);
  const file = { name: 'sales.csv', text: 'date,amount,description\n2027-01-01,12.50,Confidential\n' };
  const reader = { token: await first.createToken(['read', 'report']) };
  expect((await first.post('/relay/api/costs/import', file, reader)).status).toBe(403);
  const tab = { token: await consoleToken(first) };
  expect((await first.post('/relay/api/costs/import', { ...file, text: 'hello' }, tab)).body.error.code).toBe(
    'UNKNOWN_STATEMENT',
  );
  expect((await first.post('/relay/api/costs/import', file, tab)).status).toBe(202);
  expect((await costs(machine)).totals.revenue_usd).toBe(0);

  await first.stop();
  const relay = await startRelay(machine, ['--no-desktop-notify']);
  expect((await approveNext(machine, relay)).fields).toContainEqual({ label: 'Total', value: '12.50 USD' });
  await until(async () => (await journalOf(relay, 'relay')).some(({ kind }) => kind === COSTS_CHANGED));
  expect((await costs(machine)).totals.revenue_usd).toBe(12.5);
  const audit = readFileSync(join(machine.stateDir, 'audit.jsonl'), 'utf8');
  expect([audit.includes('sales.csv'), audit.includes('Confidential')]).toEqual([true, false]);
});
