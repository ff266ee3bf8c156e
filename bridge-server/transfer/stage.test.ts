import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Scratch, timesIn } from '../../tests/transfer/scratch.ts';
import { call, compaction, prompt, reply } from '../../tests/transfer/transcripts.ts';

const words = (count: number) => 'word '.repeat(count);
const times = <T>(length: number, make: (index: number) => T) => Array.from({ length }, (_, index) => make(index));
const KEY = `ghp_${'a1B2'.repeat(9)}`;

describe('fitting', () => {
  test('a compaction takes the old work with it, but not the rules or the plan', async () => {
    using scratch = new Scratch();
    const from = scratch.session('claude-code', [
      prompt('Never touch billing'),
      call('TodoWrite', { todos: ['stale plan'] }, 'ok'),
      compaction('stale summary'),
      call('TodoWrite', { todos: ['current plan'] }, 'ok'),
      call('Read', {}, 'old output'),
      compaction('current summary'),
      prompt('Go on'),
    ]);
    const { text, prompts, asUser } = await scratch.move(from, 'codex');
    expect(prompts).toEqual(['Never touch billing', 'Go on']);
    expect(text).toMatch(/current plan.*current summary/);
    expect(text).not.toMatch(/stale|old output/);
    expect(asUser.join()).not.toContain('current summary');
  });

  test('recent edits stay whole while older output is shortened and the oldest goes', async () => {
    using scratch = new Scratch();
    const reads = times(200, (index) => call('Read', { file: `file-${index}.ts` }, words(1000)));
    const edit = call('Edit', { new_string: `${words(400)}last line` }, 'ok');
    const from = scratch.session('claude-code', [prompt('Fix it'), ...reads, edit]);
    const { text, summary } = await scratch.move(from, 'codex', { window: 40_000 });
    expect(text).toContain(`${words(400)}last line`);
    expect(text).toContain('file-180.ts');
    expect(text).not.toContain('file-0.ts');
    expect(summary.shortened).toEqual([{ what: 'tool calls', count: timesIn(text, 'characters cut') }]);
  });

  test('one huge output does not push out the steps before it', async () => {
    using scratch = new Scratch();
    const log = call('Bash', {}, `first line ${words(200_000)} 3 tests failed`);
    const from = scratch.session('codex', [prompt('Fix it'), reply(words(900)), log]);
    const { text } = await scratch.move(from, 'claude-code', { window: 20_000 });
    expect(text).toMatch(/first line.*characters cut.*3 tests failed/);
    expect(text).toContain(`"${words(900)}"`);
  });

  test('a pasted log is cut before any short instruction is', async () => {
    using scratch = new Scratch();
    const from = scratch.session('codex', [prompt('Use tabs'), prompt(words(50_000)), prompt('No any'), prompt('Go')]);
    const { prompts, summary } = await scratch.move(from, 'claude-code', { window: 10_000 });
    expect(prompts).toEqual(['Use tabs', expect.stringContaining('characters cut'), 'No any', 'Go']);
    expect(summary.shortened).toEqual([{ what: 'instructions (no. 2 of 4)', count: 1 }]);
  });

  test('instructions that cannot fit are named, to the person and to the agent', async () => {
    using scratch = new Scratch();
    const from = scratch.session(
      'codex',
      times(300, (index) => prompt(`Rule ${index + 1}`)),
    );
    const { prompts, summary, asUser } = await scratch.move(from, 'claude-code', { window: 4000 });
    const count = 300 - prompts.length;
    expect([prompts[0], prompts[1], prompts.at(-1)]).toEqual(['Rule 1', `Rule ${count + 2}`, 'Rule 300']);
    expect(summary.dropped).toEqual([{ what: `instructions that did not fit (no. 2–${count + 1} of 300)`, count }]);
    expect(asUser[0]).toContain(`${count} earlier requests did not fit`);
  });

  test('a call that was never answered is not passed off as a success', async () => {
    using scratch = new Scratch();
    const { text } = await scratch.move(scratch.session('codex', [prompt('Go'), call('Bash', {})]), 'claude-code');
    expect(text).toMatch(/No result was recorded[^}]*"is_error":true/);
  });
});

describe('credentials', () => {
  test('they are removed for another vendor and kept for the same one', async () => {
    using scratch = new Scratch();
    const leak = call('login', { nested: [{ password: 'hunter2!x' }], command: `echo ${KEY}` }, KEY);
    const from = scratch.session('claude-code', [prompt(`Use ${KEY}`), leak, compaction(KEY), leak, reply(KEY)]);
    const crossed = await scratch.move(from, 'codex');
    expect(crossed.text).not.toMatch(/ghp_|hunter2/);
    expect(crossed.summary.redacted).toEqual([
      { what: 'API keys and tokens', count: 5 },
      { what: 'secret values', count: 1 },
    ]);
    const stayed = await scratch.move(from, 'claude-code');
    expect(timesIn(stayed.text, KEY)).toBe(5);
    expect(stayed.summary.redacted).toEqual([]);
  });

  test('a cut leaves no half of a key', async () => {
    using scratch = new Scratch();
    const from = scratch.session('codex', [prompt('Go'), call('Bash', {}, `${KEY} `.repeat(5000))]);
    const { text } = await scratch.move(from, 'claude-code', { window: 4000 });
    expect(text).toContain('characters cut');
    expect(text).not.toMatch(/ghp_|a1B2/);
  });
});

describe('a return trip', () => {
  async function thereAndBack(scratch: Scratch, ownWords: number, window: number) {
    const transcript = scratch.session('claude-code', [prompt('The task'), call('Read', {}, words(ownWords) + KEY)]);
    const away = await scratch.move(transcript, 'codex', { window: 4000 });
    scratch.carryOn(away.session, [prompt('A new rule'), ...times(20, () => reply(words(500))), reply('Last answer')]);
    return {
      transcript,
      back: () => scratch.move(away.session, 'claude-code', { window, own: { transcript, since: away.now } }),
    };
  }

  test("restores what the first trip cut and redacted, and cuts only the other agent's work", async () => {
    using scratch = new Scratch();
    const { text, summary, prompts } = await (await thereAndBack(scratch, 3000, 20_000)).back();
    expect(text).toContain(words(3000) + KEY);
    expect(text).toContain('Last answer');
    expect(prompts).toEqual(['The task', 'A new rule']);
    expect(summary).toMatchObject({ returning: true, shortened: [{ what: 'replies' }] });
  });

  test('fits the whole when the own history leaves no room', async () => {
    using scratch = new Scratch();
    const { text, summary, prompts } = await (await thereAndBack(scratch, 5800, 20_000)).back();
    expect(text).toContain('Last answer');
    expect(prompts).toEqual(['The task', 'A new rule']);
    expect(summary.returning).toBe(false);
  });

  test("keeps the note that the person added to a handoff, without Bridgedeck's own words", async () => {
    using scratch = new Scratch();
    const resumed = prompt('[Bridgedeck] This conversation has moved. Carry on.\n\nLeave billing alone.\n\nUse tabs.');
    const { prompts, text } = await scratch.move(
      scratch.session('codex', [prompt('The task'), resumed]),
      'claude-code',
    );
    expect(prompts).toEqual(['The task', 'Leave billing alone.\n\nUse tabs.']);
    expect(text).not.toContain('has moved');
  });

  test('carries everything when the own transcript has been deleted', async () => {
    using scratch = new Scratch();
    const { transcript, back } = await thereAndBack(scratch, 10, 200_000);
    rmSync(transcript.path);
    expect(await back()).toMatchObject({ prompts: ['The task', 'A new rule'], summary: { returning: false } });
  });
});

describe('standing instructions', () => {
  test('only those that the target would not read are carried, and a later cut keeps them', async () => {
    using scratch = new Scratch();
    scratch.write('.git/HEAD', '');
    scratch.write('CLAUDE.md', 'Root rule');
    scratch.write('claude-code/CLAUDE.md', 'Personal rule');
    scratch.write('app/CLAUDE.md', 'Shared rule');
    scratch.write('app/AGENTS.md', 'Shared rule');
    const moved = await scratch.move(scratch.session('claude-code', [prompt('Go')]), 'codex');
    expect(moved.summary.added.join()).toMatch(/Personal rule.*Root rule/s);
    expect(moved.text).not.toContain('Shared rule');
    const cut = await scratch.move(moved.session, 'codex');
    expect(timesIn(cut.text, 'Root rule')).toBe(1);
    expect(cut.prompts).toEqual(['Go']);
  });

  test('Claude Code is given AGENTS.md only where a CLAUDE.md keeps it from reading that itself', async () => {
    using scratch = new Scratch();
    const from = scratch.session('codex', [prompt('Go')]);
    scratch.write('app/AGENTS.md', 'Codex rule');
    expect((await scratch.move(from, 'claude-code')).text).not.toContain('Codex rule');
    scratch.write('app/CLAUDE.local.md', 'Claude rule');
    expect((await scratch.move(from, 'claude-code')).text).toContain('Codex rule');
  });
});
