import { appendFileSync, globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { startAnthropicMock } from './rig/anthropic/mock.ts';
import { say, subscriptionLimit } from './rig/anthropic/replies.ts';
import { installClaudeCode } from './rig/claude-code.ts';
import { CODEX } from './rig/clis.ts';
import { installCodex } from './rig/codex.ts';
import { draftOf, statusOf } from './rig/handoffs.ts';
import { BRIDGEDECK, Machine } from './rig/machine.ts';
import * as openai from './rig/openai/mock.ts';
import * as fromOpenAi from './rig/openai/replies.ts';
import { approveAsOwner, queryStore } from './rig/owner.ts';
import { startRelay } from './rig/relay.ts';
import { asTui, startTmux } from './rig/tmux.ts';
import { until } from './rig/until.ts';
import { startWebhookReceiver } from './rig/webhook-receiver.ts';

const inSeconds = (seconds: number) => new Date(Date.now() + seconds * 1000);

/** Both real CLIs on flat-rate plans, with no hooks. Claude Code is limited for an hour. */
async function setUp(machine: Machine) {
  const reset = inSeconds(3600);
  const anthropicApi = machine.own(await startAnthropicMock(() => subscriptionLimit(reset)));
  const openaiApi = machine.own(await openai.startOpenAiMock());
  const webhook = machine.own(await startWebhookReceiver());
  const claude = installClaudeCode(machine, anthropicApi, 'subscription');
  const codex = installCodex(machine, openaiApi, 'subscription');
  const tmux = await startTmux(machine);
  const start = () => startRelay(machine, ['--notify', webhook.url, '--no-desktop-notify'], { env: tmux.env });
  const relay = await start();

  async function execute(handoff_id: string) {
    const action = (await relay.overview()).actions.find(({ id }) => id === handoff_id);
    await approveAsOwner(machine, action);
    const { approval_token } = await relay.tool('get_handoff', { handoff_id });
    return relay.tool('execute_handoff', { handoff_id, approval_token });
  }
  const notified = (text: string) =>
    until(() => webhook.deliveries.find(({ body }) => body.includes(text)), { show: () => webhook.deliveries });
  const reaches = (id: string, status: string) => until(async () => (await statusOf(relay, id)) === status);
  return { anthropicApi, openaiApi, claude, codex, tmux, relay, start, execute, notified, reaches };
}

test.concurrent('a Codex that loses its prompt while starting is sent it again', async ({ expect }) => {
  await using machine = new Machine();
  const { openaiApi, codex, tmux, relay, execute } = await setUp(machine);
  const { session_id } = await codex.exec('Fix the build');
  await relay.session({ id: session_id, status: 'ended' });
  const proposal = { target: 'gpt-6.3-astra', reason: 'It is stronger.' };
  const { handoff } = await relay.tool('prepare_handoff', proposal);
  await execute(handoff.id);
  const withoutPrompt = "process.argv.slice(2, process.argv[2] === 'resume' ? -1 : undefined)";
  machine.fake(
    'codex',
    `require('node:child_process').spawnSync(${JSON.stringify(CODEX)}, ${withoutPrompt}, { stdio: 'inherit' })`,
  );
  const window = await tmux.open([...BRIDGEDECK, 'resume', handoff.id]);

  await until(async () => (await statusOf(relay, handoff.id)) === 'verified', { timeout: 60_000, show: window.screen });
  expect(openaiApi.requests.filter(openai.isTurn).slice(1)).toMatchObject([
    { model: proposal.target, text: expect.stringMatching(/Fix the build.*has moved/s) },
  ]);
});

test.concurrent('with both vendors limited, the first reset brings a proposal', async ({ expect }) => {
  await using machine = new Machine();
  const { openaiApi, claude, codex, relay, notified } = await setUp(machine);
  await claude.print('Warm up');
  await machine.json('reject', (await draftOf(relay)).id);
  openaiApi.respond = () => fromOpenAi.usageLimit(inSeconds(12));
  await codex.exec('Fix the docs');
  await relay.session({ source: 'codex', status: 'blocked' });
  const { session_id } = await claude.print('Fix the build');

  await notified('has reset. Approve to continue there');
  // The session whose proposal was rejected is not asked about again.
  expect((await relay.overview()).handoffs).toMatchObject([{ session_id, status: 'pending_approval' }]);
});

test.concurrent('the return can be approved before the reset, and a failed start is notified', async ({ expect }) => {
  await using machine = new Machine();
  const { anthropicApi, claude, codex, relay, execute, notified } = await setUp(machine);
  const { session_id } = await codex.exec('Fix the docs');
  await relay.session({ id: session_id });
  anthropicApi.respond = () => subscriptionLimit(inSeconds(12));
  await claude.print('Fix the build');
  const { active_model: target, resets_at } = await relay.session({ status: 'blocked' });

  const proposal = { session_id, target, reason: 'It knows this code.' };
  expect((await relay.tool('prepare_handoff', proposal)).error.hint).toContain(`propose ${target} with when`);
  const { handoff } = await relay.tool('prepare_handoff', { ...proposal, when: 'at_reset' });
  const broken = machine.fake('claude', 'process.exit(1)');
  expect((await execute(handoff.id)).handoff).toMatchObject({ status: 'scheduled', starts_at: resets_at });
  await notified('The agent exited before');
  expect(broken.calls().filter(({ args }) => args.includes('--resume'))).toHaveLength(1);
});

test.concurrent('the return is offered also when the first answer there failed', async ({ expect }) => {
  await using machine = new Machine();
  const { anthropicApi, openaiApi, claude, tmux, relay, execute, notified, reaches } = await setUp(machine);
  anthropicApi.respond = () => subscriptionLimit(inSeconds(20));
  openaiApi.respond = () => fromOpenAi.serverError();
  await claude.print('Fix the build');
  const { id } = await draftOf(relay);
  await execute(id);
  const window = asTui(await tmux.open([...BRIDGEDECK, 'resume', id]));
  await reaches(id, 'failed');
  openaiApi.respond = () => fromOpenAi.say('Carried on.');
  await window.ask('Try once more');
  await notified('can go back');
  expect((await draftOf(relay)).session_key).toMatch(/^codex:/);
});

test.concurrent('a handoff that is rejected after execution leaves no session to resume', async ({ expect }) => {
  await using machine = new Machine();
  const { claude, tmux, relay, execute } = await setUp(machine);
  writeFileSync(join(machine.project, 'CLAUDE.md'), '- Keep modules small\n'.repeat(200));
  await claude.print('Fix the build');
  const { id } = await draftOf(relay);
  const question = await (await tmux.open([...BRIDGEDECK, 'approve', id])).shows('[y/N]');
  expect(question.split('\n').slice(-40).join('\n')).toMatch(/Paid by.*Permissions.*lines, shown above/s);

  const rollouts = () => globSync(join(machine.codexDir, 'sessions/**/*.jsonl'));
  await execute(id);
  await until(() => rollouts().length === 1);
  await machine.json('reject', id);
  await expect.poll(rollouts).toEqual([]);
});

test.concurrent('an old session that cannot be fenced is warned of, and noticed when it works', async ({ expect }) => {
  await using machine = new Machine();
  const { anthropicApi, claude, tmux, relay, execute, notified, reaches } = await setUp(machine);
  const old = await claude.open(tmux);
  await old.ask('Fix the build');
  const { id } = await draftOf(relay);
  const { next_step, resume_command } = await execute(id);
  expect(next_step).toContain('Exit the old Claude Code');
  await until(() => globSync(join(machine.codexDir, 'sessions/**/*.jsonl')).length);
  await tmux.open(['sh', '-c', resume_command]);
  await reaches(id, 'verified');

  anthropicApi.respond = () => say('Still here.');
  await old.ask('Go on');
  await notified('The old session is working again');
});

test.concurrent('a launch that a crash cut off is handed back to the person', async ({ expect }) => {
  await using machine = new Machine();
  const { claude, tmux, relay, start, execute, notified } = await setUp(machine);
  await claude.print('Fix the build');
  const { active_model: target } = await relay.session({ status: 'blocked' });
  await draftOf(relay);
  const { handoff } = await relay.tool('prepare_handoff', { target, reason: 'No hurry.', when: 'at_reset' });
  await execute(handoff.id);
  await relay.stop('SIGKILL');
  // As it is stored between spending the nonce and opening the terminal.
  const spent = `'$.stage', 'executed', '$.plan.resume_nonce', NULL, '$.plan.executed_at', '${inSeconds(-90).toISOString()}'`;
  queryStore(
    machine,
    `UPDATE handoffs SET stage = 'executed', doc = json_set(doc, ${spent}) WHERE id = '${handoff.id}'`,
  );
  await start();
  await notified(`bridgedeck resume ${handoff.id}`);
  expect(await tmux.windows()).toEqual([]);
});

test.concurrent('a return to another provider is redacted like a first trip', async ({ expect }) => {
  await using machine = new Machine();
  const { anthropicApi, codex, tmux, relay, execute, reaches } = await setUp(machine);
  anthropicApi.respond = () => say('Done.');
  const secret = `ghp_${'a1B2c3'.repeat(6)}`;
  const own = { env: { MOCK_API_KEY: 'made-up' } };
  const { session_id } = await codex.exec(`Deploy with ${secret}`, ['-c', 'model_provider="mock"'], own);
  const { active_model } = await relay.session({ id: session_id, status: 'ended' });
  const move = async (session_id: string, target: string) =>
    (await relay.tool('prepare_handoff', { session_id, target, reason: 'A second opinion.' })).handoff;

  const out = await move(session_id, 'sonnet');
  await execute(out.id);
  await tmux.open([...BRIDGEDECK, 'resume', out.id]);
  await reaches(out.id, 'verified');
  const back = await move((await relay.session({ source: 'claude-code', status: 'idle' })).id, active_model);
  expect(back.transfer.returning).toBe(false);
  const staged = globSync(join(machine.stateDir, 'transfers/*')).map((path) => readFileSync(path, 'utf8'));
  expect(staged).toEqual([expect.stringContaining('Deploy with [REDACTED]')]);
});

test.concurrent('a transcript of an unknown shape gets a reason in place of a proposal', async ({ expect }) => {
  await using machine = new Machine();
  const { anthropicApi, claude, relay, notified } = await setUp(machine);
  const limit = anthropicApi.respond;
  anthropicApi.respond = () => say('Done.');
  const { session_id } = await claude.print('Fix the build');
  const [transcript] = globSync(join(machine.claudeDir, `projects/*/${session_id}.jsonl`));
  appendFileSync(transcript, `${JSON.stringify({ type: 'utterance', uuid: 'new', message: { role: 'user' } })}\n`);
  anthropicApi.respond = limit;
  await claude.print('Go on', ['--resume', session_id]);

  expect((await notified('is blocked')).body).toContain('a format that this version of Bridgedeck does not know');
  const refused = await relay.tool('prepare_handoff', { target: 'gpt-6.2-sol', reason: 'Try anyway.' });
  expect(refused.error.code).toBe('TRANSCRIPT_UNKNOWN_FORMAT');
});
