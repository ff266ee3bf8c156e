import { globSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { prepareTransfer } from '../bridge-server/transfer/prepare.ts';
import type { TransferRequest } from '../bridge-server/transfer/request.ts';
import { RESUME_PREFIX } from '../shared/handoffs/propose.ts';
import * as anthropic from './rig/anthropic/mock.ts';
import * as claudeReply from './rig/anthropic/replies.ts';
import { installClaudeCode } from './rig/claude-code.ts';
import { installCodex } from './rig/codex.ts';
import { Machine } from './rig/machine.ts';
import * as openai from './rig/openai/mock.ts';
import * as codexReply from './rig/openai/replies.ts';
import { startTmux } from './rig/tmux.ts';
import { until } from './rig/until.ts';
import { Scratch, timesIn } from './transfer/scratch.ts';
import { call, prompt, type Source } from './transfer/transcripts.ts';

interface Session {
  source: Source;
  id: string;
}

const CARRY_ON = `${RESUME_PREFIX} Carry on.`;
const inAnHour = () => new Date(Date.now() + 3_600_000);

async function deliver(request: TransferRequest) {
  const { destination, summary } = await prepareTransfer(request, new AbortController().signal);
  mkdirSync(dirname(destination), { recursive: true });
  renameSync(request.staging, destination);
  return { id: request.session_id, now: request.now, summary, destination };
}

async function bothAgents() {
  const machine = new Machine();
  const claudeApi = machine.own(await anthropic.startAnthropicMock());
  const codexApi = machine.own(await openai.startOpenAiMock());
  const claude = installClaudeCode(machine, claudeApi, 'subscription');
  const codex = installCodex(machine, codexApi);
  const folders = { 'claude-code': machine.claudeDir, codex: machine.codexDir };

  function transcriptOf({ source, id }: Session) {
    const folder = folders[source];
    const [file = ''] = globSync(`{projects,sessions}/**/*${id}.jsonl`, { cwd: folder });
    return { source, folder, path: join(folder, file) };
  }

  async function move(from: Session, source: Source, own?: Session & { since: string }, workdir = machine.project) {
    const request: TransferRequest = {
      from: transcriptOf(from),
      to: { source, folder: folders[source] },
      model: 'any',
      window: 200_000,
      workdir,
      session_id: crypto.randomUUID(),
      now: new Date().toISOString(),
      staging: join(machine.root, 'staged'),
      own: own && { transcript: transcriptOf(own), since: own.since },
    };
    return { source, ...(await deliver(request)) };
  }

  return {
    ...{ machine, claudeApi, codexApi, claude, codex, move, transcriptOf },
    claudeHeard: () => claudeApi.requests.findLast(anthropic.isTurn)?.text ?? '',
    codexHeard: () => codexApi.requests.findLast(openai.isTurn)?.text ?? '',
    async [Symbol.asyncDispose]() {
      await machine[Symbol.asyncDispose]();
      expect([...claudeApi.violations, ...codexApi.violations]).toEqual([]);
    },
  };
}

test('a conversation crosses four times, and each agent hears everything once', async () => {
  await using agents = await bothAgents();
  const { machine, claude, codex, claudeApi, codexApi, move } = agents;
  writeFileSync(join(machine.project, 'CLAUDE.md'), 'Rule for Claude.');
  writeFileSync(join(machine.project, 'AGENTS.md'), 'Rule for Codex.');
  const once = ['Rule for Claude.', 'Rule for Codex.', 'First request', CARRY_ON, 'What follows was carried over'];
  const expectHeard = (text: string) => {
    expect(once.filter((part) => timesIn(text, part) !== 1)).toEqual([]);
    expect(text).not.toMatch(/hit your .{0,10}limit/);
  };
  const claudeWorks = (n: number) =>
    anthropic.inOrder(
      claudeReply.callTool('Bash', { command: `echo claude-$((${n}00 + 1))` }),
      claudeReply.subscriptionLimit(inAnHour()),
    );
  const codexWorks = (n: number) =>
    openai.inOrder(
      codexReply.callTool('exec_command', { cmd: `echo codex-$((${n}00 + 1))` }),
      codexReply.usageLimit(inAnHour()),
    );
  const allowBash = ['--allowedTools', 'Bash'];

  claudeApi.respond = claudeWorks(1);
  const first: Session = { source: 'claude-code', id: (await claude.print('First request', allowBash)).session_id };
  once.push('claude-101');

  const second = await move(first, 'codex');
  codexApi.respond = codexWorks(2);
  await codex.exec(CARRY_ON, ['resume', second.id]);
  await codex.exec('Typed into Codex', ['resume', second.id]);
  once.push('codex-201', 'Typed into Codex');
  expectHeard(agents.codexHeard());

  const third = await move(second, 'claude-code', { ...first, since: second.now });
  expect(readFileSync(third.destination, 'utf8')).not.toContain('isApiErrorMessage');
  claudeApi.respond = claudeWorks(3);
  await claude.print(CARRY_ON, ['--resume', third.id, ...allowBash]);
  once.push('claude-301');
  expectHeard(agents.claudeHeard());

  const fourth = await move(third, 'codex', { ...second, since: third.now });
  codexApi.respond = codexWorks(4);
  await codex.exec(CARRY_ON, ['resume', fourth.id, '-m', 'gpt-5.5']);
  once.push('codex-401');
  expectHeard(agents.codexHeard());
  // A change to this model would make Codex compact with the last one, had the file named it.
  expect(codexApi.requests.slice(-2).map(({ model }) => model)).toEqual(['gpt-5.5', 'gpt-5.5']);
  expect(readFileSync(fourth.destination, 'utf8')).not.toContain('"type":"compacted"');

  const fifth = await move(fourth, 'claude-code', { ...third, since: fourth.now });
  claudeApi.respond = anthropic.inOrder(claudeReply.say('Finished.'));
  expect(await claude.print(CARRY_ON, ['--resume', fifth.id])).toMatchObject({ result: 'Finished.' });
  expectHeard(agents.claudeHeard());
  expect([third, fourth, fifth].map(({ summary }) => summary.returning)).toEqual([true, true, true]);
});

test("each terminal shows the carried history, with a Codex fork's parent and a prompt typed mid-turn", async () => {
  await using agents = await bothAgents();
  const { machine, claude, codex, claudeApi, codexApi, move } = agents;
  const tmux = await startTmux(machine);
  codexApi.respond = openai.inOrder(codexReply.say('Answer in the parent'), codexReply.say('Later answer'));
  const parent = await codex.exec('Asked in the parent');
  const fork = await codex.exec('Asked in the fork', ['fork', parent.session_id]);
  await codex.exec('Asked after the fork left', ['resume', parent.session_id]);

  const inClaude = await move({ source: 'codex', id: fork.session_id }, 'claude-code');
  const typed = Promise.withResolvers<void>();
  const replies = anthropic.inOrder(
    claudeReply.callTool('Bash', { command: 'ls' }),
    claudeReply.say('Claude answered'),
  );
  claudeApi.respond = (request) => typed.promise.then(() => replies(request));
  const claudeTui = await claude.open(tmux, ['--resume', inClaude.id, '--permission-mode', 'default']);
  await claudeTui.shows(/Asked in the parent.*Answer in the parent.*Asked in the fork/s);
  await claudeTui.ask('Asked in Claude Code');
  await until(agents.claudeHeard, { what: 'the turn to start' });
  await claudeTui.ask('Typed during the turn');
  const claudeFile = () => readFileSync(inClaude.destination, 'utf8');
  await until(() => claudeFile().includes('Typed during the turn'), { what: 'the prompt to be queued' });
  typed.resolve();
  await until(() => claudeFile().includes('Claude answered'), { what: 'the answer', show: claudeTui.screen });

  const inCodex = await move(inClaude, 'codex');
  expect(inCodex.summary.carried).toContainEqual({ what: 'instructions', count: 4 });
  const codexTui = await codex.open(tmux, ['resume', inCodex.id, CARRY_ON]);
  await codexTui.shows(/Asked in the parent.*Typed during the turn.*Claude answered.*Later answer/s);
  expect(timesIn(agents.codexHeard(), 'Typed during the turn')).toBe(1);
  expect(agents.codexHeard()).not.toContain('Asked after the fork left');
});

test("Claude Code's real compaction is followed, and a cut resumes in a folder with a very long name", async () => {
  await using agents = await bothAgents();
  const { machine, claude, claudeApi, move } = agents;
  claudeApi.respond = () => claudeReply.say('Old answer');
  const { session_id: id } = await claude.print('Never touch billing');
  await claude.print('Second request', ['--resume', id]);
  claudeApi.respond = () => claudeReply.say('<summary>The gist so far</summary>');
  await claude.print('/compact', ['--resume', id]);
  claudeApi.respond = () => claudeReply.promptTooLong();
  await claude.print('Unfinished request', ['--resume', id]);

  const cwd = join(machine.project, 'long'.repeat(60));
  mkdirSync(cwd);
  const cut = await move({ source: 'claude-code', id }, 'claude-code', undefined, cwd);
  expect(cut.summary.carried).toContainEqual({ what: 'instructions', count: 3 });
  claudeApi.respond = () => claudeReply.say('Finished.');
  expect(await claude.print(CARRY_ON, ['--resume', cut.id], { cwd })).toMatchObject({ result: 'Finished.' });
  expect(agents.claudeHeard()).toMatch(/Never touch billing.*The gist so far.*Unfinished request/s);
  expect(cut.summary.dropped).toContainEqual({ what: 'replies from before a compaction', count: expect.any(Number) });
});

test('Codex sends a long carried output whole, and a fork of the carried session can be read back', async () => {
  await using agents = await bothAgents();
  using scratch = new Scratch();
  const output = 'word '.repeat(20_000);
  const request = scratch.request(scratch.session('claude-code', [prompt('Go'), call('Read', {}, output)]), 'codex');
  const { id } = await deliver({ ...request, to: { source: 'codex', folder: agents.machine.codexDir } });
  const fork = await agents.codex.exec('Asked in the fork', ['fork', id]);
  expect(agents.codexHeard()).toContain(output);
  const { prompts } = await scratch.move(agents.transcriptOf({ source: 'codex', id: fork.session_id }), 'claude-code');
  expect(prompts).toEqual(['Go', 'Asked in the fork']);
});
