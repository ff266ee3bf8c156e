import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inOrder, isTurn, startAnthropicMock } from './rig/anthropic/mock.ts';
import { callTool, say, subscriptionLimit } from './rig/anthropic/replies.ts';
import { installClaudeCode } from './rig/claude-code.ts';
import { installCodex } from './rig/codex.ts';
import { draftOf, statusOf } from './rig/handoffs.ts';
import { jobOf, jobReaches, runJob, writeConfig } from './rig/jobs.ts';
import { Machine } from './rig/machine.ts';
import * as openai from './rig/openai/mock.ts';
import { usageLimit } from './rig/openai/replies.ts';
import { approveAsOwner, postAsOwner } from './rig/owner.ts';
import { startRelay } from './rig/relay.ts';
import { until } from './rig/until.ts';
import { startWebhookReceiver } from './rig/webhook-receiver.ts';

const inSeconds = (seconds: number) => new Date(Math.floor(Date.now() / 1000 + seconds) * 1000);
const never = () => new Promise(() => {});

async function setUp(machine: Machine, profiles: object = {}) {
  const api = machine.own(await startAnthropicMock());
  const codexApi = machine.own(await openai.startOpenAiMock());
  const webhook = machine.own(await startWebhookReceiver());
  installClaudeCode(machine, api, 'subscription');
  installCodex(machine, codexApi, 'subscription');
  writeConfig(machine, { profiles, notify: [webhook.url] });
  const told = (text: string) => until(() => webhook.deliveries.some(({ body }) => body.includes(text)));
  return { api, codexApi, told, relay: await startRelay(machine, ['--no-desktop-notify']) };
}

test('a native job edits a file, and a follow-up continues its session', async () => {
  await using machine = new Machine();
  const { api, relay, told } = await setUp(machine);
  const file_path = join(machine.project, 'notes.txt');
  api.respond = inOrder(callTool('Write', { file_path, content: 'Zwölf 😀' }), say('Written.'), say('Yes.'));
  expect((await machine.bridgedeck('job', 'run', '[Bridgedeck] Write the notes', '--wait')).stdout).toBe('Written.\n');
  expect(readFileSync(file_path, 'utf8')).toBe('Zwölf 😀');
  await told('The job queue is empty');

  const [{ id, session_id }] = (await machine.json('job', 'list')).jobs;
  expect((await machine.bridgedeck('job', 'say', id, 'Is it saved?', '--wait')).stdout).toBe('Yes.\n');
  expect(api.requests.findLast(isTurn)?.text).toMatch(/Write the notes.*Written\..*Is it saved\?/s);
  expect((await relay.get(`/v1/bridge/jobs/${id}/attempts`)).body.attempts).toMatchObject([
    { session_id },
    { session_id },
  ]);
  expect((await relay.get(`/v1/bridge/jobs/${id}/tools`)).body.tools.at(-1).data).toMatchObject({
    status: 'succeeded',
    files: [{ path: file_path }],
  });
  await relay.session({ id: session_id, job_id: id });
  expect((await relay.get('/relay/api/overview', { token: await relay.createToken(['read']) })).body.sessions).toEqual(
    [],
  );
});

test("a limit parks only that account's jobs, and they resume at the true reset", async () => {
  await using machine = new Machine();
  const { api, relay } = await setUp(machine);
  await relay.get('/v1/bridge/status');
  let reset: Date | undefined;
  api.respond = (request) => {
    reset ??= inSeconds(10);
    return isTurn(request) && Date.now() < reset.getTime() ? subscriptionLimit(reset) : say('Done.');
  };
  const first = await runJob(machine, 'The first task');
  expect(await jobReaches(relay, first, 'paused')).toMatchObject({ paused_for: 'limit', retryAt: reset.toISOString() });
  const waiting = machine.bridgedeck('job', 'run', 'A task that someone waits for', '--wait');
  const second = await runJob(machine, 'The second task');
  expect(await jobReaches(relay, second, 'paused')).toMatchObject({ attempts: 0, retryAt: reset.toISOString() });
  await jobReaches(relay, await runJob(machine, 'Another account', '--profile', 'codex'), 'succeeded');

  expect(await jobReaches(relay, first, 'succeeded')).toMatchObject({ attempts: 2 });
  await jobReaches(relay, second, 'succeeded');
  expect(await waiting).toMatchObject({ stdout: 'Done.\n', stderr: expect.stringContaining('is limited, resumes') });
  await expect.poll(async () => (await relay.overview()).actions).toEqual([]);
});

test('a handoff that was approved for the reset continues the job, with its note', async () => {
  await using machine = new Machine();
  const { api, relay } = await setUp(machine);
  let reset: Date | undefined;
  api.respond = (request) => {
    reset ??= inSeconds(10);
    return isTurn(request) && Date.now() < reset.getTime() ? subscriptionLimit(reset) : say('Done.');
  };
  const id = await runJob(machine, 'Rename the parser');
  await jobReaches(relay, id, 'paused');
  const { key, active_model } = await relay.session({ job_id: id, status: 'blocked' });
  const proposal = { session_key: key, target: active_model, when: 'at_reset', note: 'Keep the old name too' };
  await relay.post('/relay/api/handoffs', proposal);
  const { id: handoff, revision, digest } = await draftOf(relay);
  await postAsOwner(machine, `/relay/api/actions/${handoff}/approve`, { revision, digest, intent: 'approve_and_run' });

  expect(await jobReaches(relay, id, 'succeeded')).toMatchObject({ attempts: 2 });
  expect(api.requests.findLast(isTurn)?.text).toContain(proposal.note);
});

test('without a fallback, an approved handoff continues the job on the other vendor, and opens no terminal', async () => {
  await using machine = new Machine();
  const { api, codexApi, relay } = await setUp(machine);
  api.respond = () => subscriptionLimit(inSeconds(3600));
  const id = await runJob(machine, 'Rename the parser');
  const { id: handoff, revision, digest } = await draftOf(relay);
  expect((await jobOf(relay, id)).status).toBe('paused');

  const stranger = { token: await relay.createToken(['read', 'control']) };
  const { key } = await relay.session({ job_id: id });
  expect((await relay.get('/relay/api/handoffs', stranger)).body.handoffs).toEqual([]);
  for (const [path, body] of Object.entries({
    handoffs: { session_key: key, target: 'sonnet' },
    [`handoffs/${handoff}/edit`]: { revision, note: 'Do something else' },
    [`actions/${handoff}/request`]: { revision },
    [`actions/${handoff}/reject`]: {},
    'session/dismiss': { key },
  })) {
    expect([path, (await relay.post(`/relay/api/${path}`, body, stranger)).status]).toEqual([path, 404]);
  }

  const approved = await postAsOwner(machine, `/relay/api/actions/${handoff}/approve`, {
    revision,
    digest,
    intent: 'approve_and_run',
  });
  expect(approved.body.message).toContain('continues in the queue');
  expect((await jobReaches(relay, id, 'succeeded')).route).toMatchObject({ worker: 'codex', permissions: 'edit' });
  expect(codexApi.requests.findLast(openai.isTurn)?.text).toContain('Rename the parser');
  await expect.poll(() => statusOf(relay, handoff)).toBe('verified');
});

test("a job that leaves Codex's sandbox for Claude Code may only edit", async () => {
  await using machine = new Machine();
  const { codexApi, relay } = await setUp(machine);
  codexApi.respond = () => usageLimit(inSeconds(3600));
  const id = await runJob(machine, 'Rename the parser', '--profile', 'codex');
  const { id: handoff, revision, digest } = await draftOf(relay);
  expect((await jobReaches(relay, id, 'paused')).route.permissions).toBe('auto');
  await postAsOwner(machine, `/relay/api/actions/${handoff}/approve`, { revision, digest, intent: 'approve_and_run' });
  expect((await jobReaches(relay, id, 'succeeded')).route).toMatchObject({
    worker: 'claude-code',
    permissions: 'edit',
  });
});

test('a job that the person paused is not started by the handoff that waited for the reset', async () => {
  await using machine = new Machine();
  const { api, relay, told } = await setUp(machine);
  api.respond = () => subscriptionLimit(inSeconds(15));
  const id = await runJob(machine, 'Rename the parser');
  await jobReaches(relay, id, 'paused');
  await machine.json('job', 'pause', id);
  const { key, active_model } = await relay.session({ job_id: id, status: 'blocked' });
  await relay.post('/relay/api/handoffs', { session_key: key, target: active_model, when: 'at_reset' });
  const { id: handoff, revision, digest } = await draftOf(relay);
  await postAsOwner(machine, `/relay/api/actions/${handoff}/approve`, { revision, digest, intent: 'approve_and_run' });
  await told('You paused its job');
  expect(await jobOf(relay, id)).toMatchObject({ status: 'paused', attempts: 1 });
});

test('a permission prompt is an action, and one that is denied or goes unanswered parks the job', async () => {
  await using machine = new Machine();
  const { api, relay, told } = await setUp(machine, {
    hasty: { worker: 'claude-code', permission_wait_minutes: 0.01 },
  });
  const command = (name: string) => callTool('Bash', { command: `git init ${name}` });
  api.respond = inOrder(
    command('allowed'),
    say('Ran it.'),
    command('denied'),
    say('Could not.'),
    command('unanswered'),
    say('Gave up.'),
  );

  const allowed = await runJob(machine, 'Run it');
  const action = await draftOf(relay, 'permission');
  expect(action).toMatchObject({ kind: 'permission', title: expect.stringContaining('git init allowed') });
  await approveAsOwner(machine, action);
  await jobReaches(relay, allowed, 'succeeded');

  const denied = await runJob(machine, 'Run a second');
  await relay.post(`/relay/api/actions/${(await draftOf(relay, 'permission')).id}/reject`);
  expect((await jobReaches(relay, denied, 'paused')).error?.code).toBe('PERMISSION_DENIED');
  expect((await relay.get(`/v1/bridge/jobs/${denied}/messages`)).body.messages.at(-1).text).toBe('Could not.');

  const unanswered = await runJob(machine, 'Run another', '--profile', 'hasty');
  expect(await jobReaches(relay, unanswered, 'paused')).toMatchObject({ paused_for: 'needs_you' });
  await told('needs you');
  expect((await machine.bridgedeck('status')).stdout).toContain(`job show ${unanswered}`);
  expect(['allowed', 'unanswered'].map((name) => existsSync(join(machine.project, name)))).toEqual([true, false]);
  await expect.poll(async () => (await relay.overview()).actions).toEqual([]);
});

test('two jobs never edit one directory at once, unless each has a worktree', async () => {
  await using machine = new Machine();
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], {
      cwd: machine.project,
      env: machine.env,
    });
  writeFileSync(join(machine.project, 'a.txt'), 'a');
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    ['commit', '-qm', 'Start'],
  ])
    git(...args);
  const { api, relay } = await setUp(machine, { apart: { worker: 'claude-code', worktree: true } });
  api.respond = never;

  const [first, second] = [await runJob(machine, 'First'), await runJob(machine, 'Second')];
  const apart = await runJob(machine, 'Third', '--profile', 'apart');
  await until(() => api.requests.filter(isTurn).length === 2);
  expect(await Promise.all([first, second, apart].map(async (id) => (await jobOf(relay, id)).status))).toEqual([
    'running',
    'queued',
    'running',
  ]);
  expect(git('worktree', 'list').toString()).toContain(`bridgedeck/${apart}`);

  await machine.json('job', 'cancel', first);
  await jobReaches(relay, first, 'canceled');
  await jobReaches(relay, second, 'running');
  await machine.json('job', 'pause', second);
  await jobReaches(relay, second, 'paused');
  api.respond = () => say('Done.');
  await machine.json('job', 'resume', second);
  await jobReaches(relay, second, 'succeeded');
  expect(api.requests.findLast(isTurn)?.text).toContain('Second');
});

test('a crash interrupts a job, leaves no CLI behind and repeats nothing, until it is retried', async () => {
  await using machine = new Machine();
  const { api, relay: crashed, told } = await setUp(machine);
  api.respond = never;
  const id = await runJob(machine, 'Deploy it');
  await until(() => api.requests.some(isTurn));
  await crashed.session({ job_id: id, status: 'running' });
  await crashed.stop('SIGKILL');

  api.respond = () => say('Deployed.');
  const relay = await startRelay(machine, ['--no-desktop-notify']);
  await jobReaches(relay, id, 'interrupted');
  await told('interrupted');
  await relay.session({ job_id: id, status: 'ended' });
  expect(api.requests.filter(isTurn)).toHaveLength(1);
  await machine.json('job', 'retry', id);
  expect((await jobReaches(relay, id, 'succeeded')).result?.text).toBe('Deployed.');
});

test('a CLI that hangs or is missing gives a state and a message that name the cause', async () => {
  await using machine = new Machine();
  const api = machine.own(await startAnthropicMock(never));
  installClaudeCode(machine, api);
  writeConfig(machine, {
    profiles: { brief: { worker: 'claude-code', timeout_minutes: 0.02 }, absent: { worker: 'codex' } },
  });
  const relay = await startRelay(machine, ['--no-desktop-notify']);
  const hung = await jobReaches(relay, await runJob(machine, 'Wait', '--profile', 'brief'), 'timed_out');
  const missing = await jobReaches(relay, await runJob(machine, 'Start', '--profile', 'absent'), 'failed');
  expect([hung.error?.code, missing.error?.code]).toEqual(['TIMED_OUT', 'CLI_MISSING']);
});
