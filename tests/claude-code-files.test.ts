import {
  appendFileSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { generateHistory, generateSession } from '../scripts/bench/transcripts.ts';
import { DAY, HOUR } from '../shared/time.ts';
import { test } from './console/fixture.ts';
import { Transcript } from './console/transcript.ts';
import { CHECKOUT } from './rig/machine.ts';
import { postAsOwner } from './rig/owner.ts';
import { detailOf, journalOf } from './rig/proposals.ts';
import { startRelay } from './rig/relay.ts';
import { until } from './rig/until.ts';
import { startWebhookReceiver } from './rig/webhook-receiver.ts';

const OPUS = 'claude-opus-5-6';
const begin = (machine, cwd?: string) => new Transcript(machine, cwd).prompt('Fix the build').answer(OPUS, 'On it.');
const captured = (name: string) => readFileSync(join(CHECKOUT, 'fixtures/claude-code', name), 'utf8');
const summariesOf = async (relay, key) => (await detailOf(relay, key)).events.map(({ summary }) => summary);

async function startNotifying(machine) {
  const { url, deliveries } = machine.own(await startWebhookReceiver());
  const start = () => startRelay(machine, ['--no-desktop-notify', '--notify', url]);
  /** Notices go out in order, so one more block shows that no earlier one is still on its way. */
  async function notified(): Promise<string[]> {
    const last = begin(machine).overload();
    const ids = () => deliveries.map(({ body }) => JSON.parse(body).session.id);
    await until(() => ids().includes(last.id));
    return ids().filter((id) => id !== last.id);
  }
  return { start, notified, deliveries };
}

test("a real transcript gives the session's task, model, size and failure", async ({ machine, relay }) => {
  const { path, id } = new Transcript(machine, '/home/me/app');
  writeFileSync(
    path,
    captured('transcript.jsonl')
      .replace(/"timestamp":"[^"]*",?/g, '"timestamp":null,')
      .replaceAll(',}', '}'),
  );
  expect(await relay.session({ id, status: 'blocked' })).toMatchObject({
    blocked_reason: 'rate_limit',
    resets_at: null,
    active_model: OPUS,
    workdir: '/home/me/app',
    task: 'Fix a.txt MOCK:read,edit,bashfail,text',
    context_tokens: 2450,
    billing: 'metered',
  });
});

test('among 200 live sessions and old history, each has its own status', async ({ machine }) => {
  generateHistory({ folder: machine.claudeDir, bytes: 3e6 });
  const all = Array.from({ length: 200 }, (_, index) => begin(machine, `/srv/app-${index % 20}`));
  const relay = await startRelay(machine, ['--no-desktop-notify']);
  expect(await relay.sessions()).toHaveLength(200);
  for (const [index, transcript] of all.entries()) {
    if (index % 10) transcript.prompt('Go on');
    else transcript.overload();
  }
  const expected = Object.fromEntries(all.map(({ id }, index) => [id, index % 10 ? 'running' : 'blocked']));
  await expect
    .poll(async () => Object.fromEntries((await relay.sessions()).map((s) => [s.id, s.status])))
    .toEqual(expected);
  expect((await relay.sessions()).findLastIndex(({ status }) => status === 'blocked')).toBe(19);
});

test('old history never notifies, whether it is there at the start, copied in or touched', async ({ machine }) => {
  function blockedBefore(age: number, modified: number): Transcript {
    const transcript = Object.assign(new Transcript(machine), { age }).prompt('Fix the build').overload();
    utimesSync(transcript.path, new Date(), new Date(Date.now() - modified));
    return transcript;
  }
  const [recent, ancient] = [blockedBefore(HOUR, HOUR), blockedBefore(9 * DAY, 9 * DAY)];
  const { start, notified } = await startNotifying(machine);
  const relay = await start();
  expect(await relay.sessions()).toMatchObject([{ id: recent.id, status: 'blocked' }]);

  utimesSync(ancient.path, new Date(), new Date());
  const copied = Object.assign(new Transcript(machine), { age: 2 * HOUR }).prompt('Fix the build');
  await relay.session({ id: copied.id });
  await relay.session({ id: copied.overload().id, status: 'blocked' });
  expect(await notified()).toEqual([]);
});

test('a block notifies once through failed attempts, and only a real answer clears it', async ({ machine }) => {
  const { start, notified, deliveries } = await startNotifying(machine);
  const relay = await start();
  await relay.overview();
  const transcript = begin(machine).overload();
  const { id } = await relay.session({ id: transcript.id, status: 'blocked' });
  await until(() => deliveries.length);
  transcript.prompt('Try again');
  await relay.session({ id, status: 'running' });
  transcript.overload().answer('<synthetic>', 'No response requested.');
  await relay.session({ id, status: 'blocked' });
  expect(await notified()).toEqual([id]);

  transcript.prompt('Once more').answer(OPUS, 'Done.');
  await relay.session({ id, status: 'idle', blocked_reason: null });
  expect((await detailOf(relay, transcript.key)).handoff?.status).toBe('superseded');
});

test('a restart goes on from where it was: nothing twice, nothing missed', async ({ machine }) => {
  const { start, notified, deliveries } = await startNotifying(machine);
  const relay = await start();
  await relay.overview();
  const [told, later] = [begin(machine).overload(), begin(machine)];
  await until(() => deliveries.length);
  await relay.session({ id: later.id });
  await relay.stop('SIGKILL');

  later.prompt('While it was down').fail('billing_error', 'Credit balance is too low');
  const again = await start();
  expect(await summariesOf(again, later.key)).toEqual(
    expect.arrayContaining(['While it was down', 'Blocked: billing problem']),
  );
  expect((await journalOf(again, 'agent')).filter(({ kind }) => kind === 'prompt')).toHaveLength(3);
  await until(() => deliveries.length > 1);
  expect(await notified()).toEqual([told.id, later.id]);
});

test('a cut line is skipped and counted, and a half-written one is waited for', async ({ machine, relay }) => {
  const transcript = begin(machine);
  await relay.session({ id: transcript.id });
  const message = { model: '<synthetic>', content: 'Overloaded 🙂, and cut \ud83d' };
  const line = Buffer.from(`${JSON.stringify({ type: 'assistant', isApiErrorMessage: true, message })}\n`);
  const insideEmoji = line.indexOf('🙂') + 2;
  appendFileSync(
    transcript.path,
    Buffer.concat([Buffer.from('{"type":"user","mess\n'), line.subarray(0, insideEmoji)]),
  );
  await expect.poll(() => summariesOf(relay, transcript.key)).toContain('Skipped 1 unreadable line of the transcript');
  appendFileSync(transcript.path, line.subarray(insideEmoji));
  await relay.session({ id: transcript.id, status: 'blocked', detail: 'Overloaded 🙂, and cut \ufffd' });
});

test('two directories that share a project folder keep their own names', async ({ machine, relay }) => {
  const [first, second] = [begin(machine, '/srv/日本'), begin(machine, '/srv/中国')];
  expect(dirname(first.path)).toBe(dirname(second.path));
  expect((await relay.session({ id: first.id })).workdir).toBe('/srv/日本');
  expect((await relay.session({ id: second.id })).workdir).toBe('/srv/中国');
});

test("a transcript past V8's longest string is read in bounded memory", async ({ machine }) => {
  const { id, path } = generateSession({ folder: machine.claudeDir, cwd: machine.project, bytes: 1e6 });
  const conversation = readFileSync(path);
  // A hole in a sparse file reads as one endless line.
  truncateSync(path, 700e6);
  appendFileSync(path, Buffer.concat([Buffer.from('\n'), conversation]));
  const relay = await startRelay(machine, ['--no-desktop-notify'], {
    env: { NODE_OPTIONS: '--max-old-space-size=64' },
  });
  expect(await relay.session({ id })).toMatchObject({ status: 'blocked', task: expect.stringMatching(/^PROMPT_/) });

  truncateSync(path, statSync(path).size + 600e6);
  const answer = { type: 'assistant', message: { model: OPUS, content: 'Back.', stop_reason: 'end_turn' } };
  appendFileSync(path, `\n${JSON.stringify(answer)}\n`);
  await relay.session({ id, blocked_reason: null });
  if (process.platform !== 'linux') return;
  const peakKilobytes = Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${relay.pid}/status`, 'utf8'))?.[1]);
  expect(peakKilobytes).toBeLessThan(300_000);
});

test('a config folder that appears after the start, or is replaced, is found', async ({ machine }) => {
  rmSync(machine.claudeDir, { recursive: true });
  const relay = await startRelay(machine);
  await relay.overview();
  for (const _ of ['appears', 'is replaced']) {
    const { id } = begin(machine);
    // Well before the half-minute sweep, which would find it in any case.
    await until(async () => (await relay.sessions()).some((session) => session.id === id), { timeout: 12_000 });
    rmSync(machine.claudeDir, { recursive: true });
  }
});

test('a process that waits is shown so, and its death ends the session', async ({ machine, relay }) => {
  const agent = await machine.start(['sleep', '600']);
  const { id } = begin(machine);
  await relay.session({ id });
  mkdirSync(join(machine.claudeDir, 'sessions'));
  const presence = { pid: agent.pid, sessionId: id, status: 'waiting', waitingFor: 'approve Bash' };
  writeFileSync(join(machine.claudeDir, 'sessions', `${agent.pid}.json`), JSON.stringify(presence));
  await relay.session({ id, status: 'waiting', detail: 'approve Bash' });
  await agent.stop('SIGKILL');
  await relay.session({ id, status: 'ended' });
});

test("a hook alone tells of a failure that left no transcript, but not a subagent's", async ({ machine, relay }) => {
  const captures = captured('stop-failure-by-upstream-error.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  for (const name of ['e429-in-subagent', 'ebilling']) {
    const { payload } = captures.find(({ upstream }) => upstream === name);
    const hook = { ...payload, transcript_path: new Transcript(machine).path };
    expect(await postAsOwner(machine, '/hooks/claude-code', hook)).toEqual({ status: 204, body: '' });
  }
  await relay.session({ blocked_reason: 'billing_error', active_model: OPUS, workdir: '/home/me/app' });
  expect(await relay.sessions()).toHaveLength(1);
});
