import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { inOrder, type Responder, startAnthropicMock } from './rig/anthropic/mock.ts';
import { callTool, type Success, say } from './rig/anthropic/replies.ts';
import { installClaudeCode } from './rig/claude-code.ts';
import { approve } from './rig/handoffs.ts';
import { BRIDGEDECK, Machine } from './rig/machine.ts';
import { approveAsOwner, queryStore } from './rig/owner.ts';
import { cardsOf, cardWith, shownOn, wasMade, withdrawalOf } from './rig/permissions.ts';
import { startRelay } from './rig/relay.ts';
import { startTmux, type Tui } from './rig/tmux.ts';
import { until } from './rig/until.ts';

const bash = (command: string) => callTool('Bash', { command });
const together = (...replies: Success[]) => ({ content: replies.flatMap(({ content }) => content) });
const delegate = (prompt: string) =>
  callTool('Agent', { description: 'Look', prompt, subagent_type: 'general-purpose' });
const PROMPT = 'Tidy the project';

async function setUp(machine: Machine, respond: Responder) {
  const api = machine.own(await startAnthropicMock(respond));
  const claude = installClaudeCode(machine, api);
  const tmux = await startTmux(machine);
  await machine.json('connect', 'claude-code');
  const relay = await startRelay(machine);
  async function begin() {
    const tui = await claude.open(tmux, ['--permission-mode', 'default']);
    await tui.ask(PROMPT);
    return tui;
  }
  return { api, claude, tmux, relay, begin };
}

/** Claude Code ignores keys for a moment after a dialog appears, and nothing on the screen says when that ends. */
async function answer(tui: Tui, key: string): Promise<void> {
  await sleep(1000);
  await tui.press(key);
}

const permissionsIn = (machine: Machine) =>
  queryStore(machine, `SELECT status, doc FROM actions WHERE doc ->> 'kind' = 'permission' ORDER BY rowid`);

test('a yes allows one call, a no denies the next, and neither leaves its text behind', async () => {
  await using machine = new Machine();
  const secret = `ghp_${'a1B2'.repeat(9)}`;
  const command = `touch allowed # ${secret}`;
  const notes = join(machine.project, 'notes.txt');
  writeFileSync(notes, 'one\ntwo\n');
  const read = callTool('Read', { file_path: notes });
  const edit = callTool('Edit', { file_path: notes, old_string: 'two', new_string: 'second' });
  const { api, tmux, relay, begin } = await setUp(machine, inOrder(bash(command), read, edit, say('Tidied.')));
  const tui = await begin();

  const first = await cardWith(relay, command);
  const { key } = await relay.session({ status: 'waiting' });
  expect(first).toMatchObject({ tier: 1, announce: false, session_key: key });
  expect(shownOn(first)).toEqual({ Command: command, Directory: machine.project });
  await approve(tmux, first.id);

  const second = await cardWith(relay, '+second');
  expect(shownOn(second).Diff).toContain('@@ -1,2 +1,2 @@\n one\n-two\n+second\n');
  await machine.json('reject', second.id);
  await tui.shows('Tidied.');
  expect([wasMade(machine, 'allowed'), readFileSync(notes, 'utf8')]).toEqual([true, 'one\ntwo\n']);
  expect(api.requests.some(({ text }) => text.includes('denied this call in Bridgedeck'))).toBe(true);

  const { stdout: audit } = await machine.bridgedeck('audit', 'export');
  expect(audit).toContain(first.digest);
  expect(permissionsIn(machine).map(({ status }) => status)).toEqual(['spent', 'rejected']);
  for (const text of [secret, '+second']) expect(audit + JSON.stringify(permissionsIn(machine))).not.toContain(text);
});

test('a local answer clears only its own card, and a late yes allows nothing else', async () => {
  await using machine = new Machine();
  const outside = (name: string) => {
    writeFileSync(join(machine.root, name), `Text of ${name}`);
    return callTool('Read', { file_path: join(machine.root, name) });
  };
  // It runs until the test lets it end, so no result can be what clears its card.
  const slow = bash('touch started; until test -e finish; do sleep 0.1; done');
  const script = inOrder(together(outside('left.txt'), outside('right.txt')), slow, bash('touch last'), say('Tidied.'));
  const { relay, begin } = await setUp(machine, script);
  const tui = await begin();

  const reads = [await cardWith(relay, 'left.txt'), await cardWith(relay, 'right.txt')];
  const [, asked] = /(left|right)\.txt(?![\s\S]*(?:left|right)\.txt)/.exec(await tui.shows('Do you want')) ?? [];
  const [answered, queued] = asked === 'left' ? reads : reads.toReversed();
  await answer(tui, 'Enter');
  await withdrawalOf(relay, answered);
  expect(await cardsOf(relay)).toEqual([queued]);
  await approveAsOwner(machine, queued);

  const running = await cardWith(relay, 'touch started');
  await tui.shows(/touch started[\s\S]*Do you want/);
  await answer(tui, 'Enter');
  await withdrawalOf(relay, running);
  writeFileSync(join(machine.project, 'finish'), '');

  const last = await cardWith(relay, 'touch last');
  expect((await approveAsOwner(machine, running)).body.error.code).toMatch(/STALE_APPROVAL|ALREADY_DECIDED/);
  await tui.shows(/touch last[\s\S]*Do you want/);
  await answer(tui, 'Escape');
  await withdrawalOf(relay, last);
  await relay.session({ status: 'idle' });
  expect([wasMade(machine, 'started'), wasMade(machine, 'last')]).toEqual([true, false]);
});

test('of two subagents that wait, a local answer to one leaves the card of the other', async () => {
  await using machine = new Machine();
  machine.env.CLAUDE_CODE_DISABLE_BACKGROUND_TASKS = '1';
  const parent = inOrder(together(delegate('Survey north'), delegate('Survey south')), say('Tidied.'));
  const [north, south] = ['north', 'south'].map((name) => inOrder(bash(`touch ${name}`), say('Surveyed.')));
  const { relay, begin } = await setUp(machine, (request) =>
    (request.text.includes(PROMPT) ? parent : request.text.includes('Survey north') ? north : south)(request),
  );
  const tui = await begin();
  const cards = [await cardWith(relay, 'touch north'), await cardWith(relay, 'touch south')];
  await tui.shows('Do you want');
  await answer(tui, 'Enter');
  await until(() => wasMade(machine, 'north') || wasMade(machine, 'south'));
  const [answered, queued] = wasMade(machine, 'north') ? cards : cards.toReversed();
  await withdrawalOf(relay, answered);
  expect(await cardsOf(relay)).toEqual([queued]);
  expect(shownOn(queued).Subagent).toBe('general-purpose');
  await approveAsOwner(machine, queued);
  await until(() => wasMade(machine, 'north') && wasMade(machine, 'south'));
  await tui.shows('Tidied.');
});

test('a killed relay and a timeout allow nothing, and leave the dialog working', async () => {
  await using machine = new Machine();
  const { relay, begin } = await setUp(machine, inOrder(bash('touch first'), bash('touch second'), say('Tidied.')));
  const tui = await begin();
  const orphan = await cardWith(relay, 'touch first');
  await relay.stop('SIGKILL');
  writeFileSync(join(machine.stateDir, 'config.json'), '{"permission_timeout_minutes": 0.005}');
  expect(await cardsOf(await startRelay(machine))).toEqual([]);
  expect((await approveAsOwner(machine, orphan)).status).toBe(409);
  expect(wasMade(machine, 'first')).toBe(false);

  await tui.shows('Do you want');
  await answer(tui, 'Enter');
  await until(() => permissionsIn(machine)[1]?.status === 'expired');
  await tui.shows(/touch second[\s\S]*Do you want/);
  expect([wasMade(machine, 'first'), wasMade(machine, 'second')]).toEqual([true, false]);
  await answer(tui, 'Enter');
  await until(() => wasMade(machine, 'second'));
});

test('a waiting session that is handed off is denied, through the hook that needs no curl', async () => {
  await using machine = new Machine();
  rmSync(join(machine.bin, 'curl'));
  const { api, tmux, relay, begin } = await setUp(machine, inOrder(bash('touch fenced'), say('Carried on.')));
  await begin();
  const card = await cardWith(relay, 'touch fenced');
  const { handoff } = await relay.tool('prepare_handoff', { target: 'sonnet', reason: 'Cheaper.' });
  await approve(tmux, handoff.id);
  await tmux.open([...BRIDGEDECK, 'resume', handoff.id]);
  await withdrawalOf(relay, card);
  await until(() => api.requests.some(({ text }) => text.includes('Bridgedeck moved this conversation')));
  expect(wasMade(machine, 'fenced')).toBe(false);
});

test("a headless run, a question and a background subagent's dialog are never held", async () => {
  await using machine = new Machine();
  const { api, claude, begin } = await setUp(machine, inOrder(bash('touch headless'), say('Denied.')));
  expect((await claude.print('Make a file')).result).toBe('Denied.');

  const options = ['Tabs', 'Spaces'].map((label) => ({ label, description: label }));
  const questions = [{ question: 'Which indent?', header: 'Indent', options, multiSelect: false }];
  const parent = inOrder(
    callTool('AskUserQuestion', { questions }),
    say('Indented.'),
    delegate('Survey'),
    say('Delegated.'),
  );
  const subagent = inOrder(bash('touch delegated'), say('Surveyed.'));
  api.respond = (request) => (request.text.includes(PROMPT) ? parent : subagent)(request);
  const tui = await begin();
  await tui.shows('Spaces');
  await answer(tui, 'Enter');
  await tui.shows('Indented.');
  await tui.ask('Now have it surveyed');
  await tui.shows(/touch delegated[\s\S]*Do you want/);
  expect([permissionsIn(machine), wasMade(machine, 'headless')]).toEqual([[], false]);
});
