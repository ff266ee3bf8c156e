import { appendFileSync, mkdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { RESUME_PREFIX } from '../shared/handoffs/propose.ts';
import { iso, MINUTE } from '../shared/time.ts';
import { setUpCodex } from './rig/codex.ts';
import { CHECKOUT, Machine } from './rig/machine.ts';
import { startRelay } from './rig/relay.ts';
import { until } from './rig/until.ts';
import { startWebhookReceiver } from './rig/webhook-receiver.ts';

const CAPTURE = readFileSync(join(CHECKOUT, 'fixtures/codex/rollout-usage-limit.jsonl'), 'utf8');
const CAPTURED_ID = '01a2d6df-1452-7ed1-b842-93b9842943a5';

const event = (payload: object) => `${JSON.stringify({ timestamp: iso(Date.now()), type: 'event_msg', payload })}\n`;
const prompt = (message: string) => event({ type: 'task_started' }) + event({ type: 'user_message', message });
const overload = () =>
  event({ type: 'task_complete', error: { message: 'Busy', codex_error_info: 'server_overloaded' } });

/** Writes a rollout in the folder of a day long past, and gives a function that appends to it. */
function begin(machine: Machine, meta: object = {}, text?: string) {
  const id = text ? CAPTURED_ID : crypto.randomUUID();
  const path = join(machine.codexDir, `sessions/2025/03/09/rollout-2025-03-09T10-00-00-${id}.jsonl`);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text ?? `${JSON.stringify({ type: 'session_meta', payload: { id, cwd: `/${id}`, ...meta } })}\n`);
  return { id, add: (lines: string) => appendFileSync(path, lines) };
}

test('a limit from before the relay started is shown, and only a new failure notifies', async () => {
  await using machine = new Machine();
  const webhook = machine.own(await startWebhookReceiver());
  begin(machine, {}, CAPTURE);
  const relay = await startRelay(machine, ['--notify', webhook.url]);
  expect(await relay.session({ id: CAPTURED_ID })).toMatchObject({
    status: 'blocked',
    blocked_reason: 'rate_limit',
    resets_at: iso(1_798_904_881_000),
    active_model: 'gpt-6.1-sol',
    workdir: '/home/me/app',
    task: 'carry on @limit please',
    context_tokens: 1050,
    context_window: 475_000,
  });

  const live = begin(machine);
  live.add(prompt('Fix the build') + overload());
  await until(() => webhook.deliveries.length);
  expect(webhook.deliveries.map(({ body }) => body)).toEqual([expect.stringContaining(live.id)]);
});

test('many sessions are followed at once, and the threads of subagents are not among them', async () => {
  await using machine = new Machine();
  const relay = await startRelay(machine);
  for (const subagent of ['review', { thread_spawn: { depth: 1 } }]) {
    begin(machine, { source: { subagent } }).add(prompt('Look at the tests') + overload());
  }
  const sessions = Array.from({ length: 30 }, () => begin(machine, { source: { custom: 'editor' } }));
  for (const { add } of sessions) add(prompt('Fix the build') + overload());

  const blocked = async () => (await relay.sessions()).filter(({ status }) => status === 'blocked').map(({ id }) => id);
  await expect.poll(async () => (await blocked()).sort()).toEqual(sessions.map(({ id }) => id).sort());
  expect(await relay.sessions()).toHaveLength(30);
});

test('a restart, a broken line and a line in two halves lose nothing and repeat nothing', async () => {
  await using machine = new Machine();
  const first = await startRelay(machine);
  const { id, add } = begin(machine);
  add(prompt('Fix the build'));
  await first.session({ id, status: 'running' });
  await first.stop();

  const failure = overload();
  add(`{"type":"event_m\n${prompt(`${RESUME_PREFIX} Carry on from where the work stopped.`)}${failure.slice(0, 40)}`);
  const relay = await startRelay(machine);
  await relay.session({ id });
  add(failure.slice(40));
  await relay.session({ id, status: 'blocked', task: 'Fix the build' });
  const { events } = await relay.tool('get_events', { session_id: id, kinds: ['prompt', 'failure', 'lines_skipped'] });
  expect(events.map(({ kind }) => kind).sort()).toEqual(['failure', 'lines_skipped', 'prompt', 'prompt']);
});

test('a request that has gone unanswered for minutes is shown as that, and not as a block', async () => {
  await using machine = new Machine();
  const { api, codex } = await setUpCodex(machine, () => new Promise(() => {}));
  await machine.start(['codex', 'exec', '--skip-git-repo-check', 'Fix the build']);
  await until(() => api.requests.length);
  const path = codex.rollout('');
  const text = await until(() => /"UserMessage".*\n/.test(readFileSync(path, 'utf8')) && readFileSync(path, 'utf8'));
  writeFileSync(path, text.replace(/^\{"timestamp":"[^"]+"/gm, `{"timestamp":"${iso(Date.now() - 6 * MINUTE)}"`));

  const relay = await startRelay(machine);
  const session = await relay.session({ status: 'retrying', blocked_reason: null });
  expect(session.detail).toContain('Nothing from the model');
});

test('Codex is not started while there is no session, and a broken one is reported', async () => {
  await using machine = new Machine();
  const codex = machine.fake('codex', 'process.exit(1)');
  mkdirSync(machine.codexDir);
  const relay = await startRelay(machine);
  await relay.tool('get_routes');
  expect(codex.calls()).toEqual([]);

  const { id, add } = begin(machine);
  add(prompt('Fix the build') + overload());
  await relay.session({ id, status: 'blocked' });
  await relay.tool('get_routes');
  const { sources } = await relay.overview();
  expect(sources.find(({ source }) => source === 'codex')?.problem).toContain('did not list its models');
});

test('after a rewind, the file with the branch that was taken back no longer speaks for the session', async () => {
  await using machine = new Machine();
  const { id, add } = begin(machine);
  add(prompt('The request that was taken back') + overload());
  const day = join(machine.codexDir, 'sessions/2025/03/09');
  const old = join(day, `rollout-2025-03-09T10-00-00-${id}.jsonl`);
  const [header] = readFileSync(old, 'utf8').split('\n');
  const answer = JSON.stringify({ type: 'response_item', payload: { type: 'message', role: 'assistant' } });
  utimesSync(old, new Date(), new Date(Date.now() - MINUTE));
  writeFileSync(
    join(day, `rollout-2025-03-09T10-05-00-${id}_${crypto.randomUUID()}.jsonl`),
    `${header}\n${prompt('The request that stands now')}${answer}\n`,
  );

  const relay = await startRelay(machine);
  expect(await relay.sessions()).toMatchObject([{ id, task: 'The request that stands now', blocked_reason: null }]);
});
