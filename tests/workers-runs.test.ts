import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import * as claudeWriter from '../bridge-server/agents/claude-code/conversation-writer.ts';
import * as codexWriter from '../bridge-server/agents/codex/conversation-writer.ts';
import { callTool } from './rig/anthropic/replies.ts';
import { Machine } from './rig/machine.ts';
import { callTool as callCodexTool } from './rig/openai/replies.ts';
import { answerOf, PIXEL } from './workers/harness.ts';
import { claudeCodeOn, codexOn, VENDORS, write } from './workers/vendors.ts';

describe.each(VENDORS)('a run on $command', ({ command, on }) => {
  test('does only what is allowed, and reports each tool', async () => {
    await using machine = new Machine();
    const { api, worker, reply, shell, create } = await on(machine);
    reply(create('new.txt', 'héllo\n'), shell('touch refused'), shell('touch made; echo oops; exit 3'));
    const mayUse = vi.fn(async (prompt: object) => !JSON.stringify(prompt).includes('refused'));
    expect(answerOf(await worker.run('Get to work', { mayUse, images: [PIXEL] })).text).toBe('Done.');

    const path = join(machine.project, 'new.txt');
    expect(readFileSync(path, 'utf8')).toBe('héllo\n');
    expect(['refused', 'made'].map((name) => existsSync(join(machine.project, name)))).toEqual([false, true]);
    expect(mayUse.mock.calls.map(([prompt]) => JSON.stringify(prompt))).toEqual(
      ['héllo', 'touch refused', 'touch made'].map((shown) => expect.stringContaining(shown)),
    );
    expect(worker.tools).toHaveLength(6);
    expect(worker.ended()).toMatchObject([
      { status: 'succeeded', files: [{ path, action: 'write', content: 'héllo\n' }] },
      { status: 'denied', command: expect.stringContaining('touch refused') },
      { status: 'failed', exit_code: 3 },
    ]);
    expect(worker.ended()[2].stdout ?? worker.ended()[2].stderr).toContain('oops');
    expect(JSON.stringify(api.requests[0])).toContain('image/png');
    expect(api.violations).toEqual([]);
  });

  test('changes nothing when read-only, though its session had more, and counts only its own turn', async () => {
    await using machine = new Machine();
    const { api, worker, reply, shell, create } = await on(machine);
    const first = answerOf(await worker.run('First', { level: 'auto' }));
    const resume = worker.sessions[0];
    const second = answerOf(await worker.run('Second', { level: 'auto', resume }));
    expect(api.requests[1].text).toMatch(/First.*Done\..*Second/s);
    expect(second.usage?.output_tokens).toBe(first.usage?.output_tokens);

    write(join(machine.claudeDir, 'settings.json'), '{"permissions":{"allow":["Write","Bash(touch *)"]}}');
    reply(create('new.txt', 'text\n'), shell('touch made'));
    await worker.run('Third', { level: 'read_only', resume, mayUse: async () => true });
    expect(worker.sessions).toEqual([resume, resume, resume]);
    expect(['new.txt', 'made'].filter((name) => existsSync(join(machine.project, name)))).toEqual([]);
    expect(worker.ended().map(({ status }) => status)).toEqual(['denied', 'denied']);
  });

  test('continues a conversation that a transfer wrote, on the given model', async () => {
    await using machine = new Machine();
    const { api, worker, otherModel: model } = await on(machine);
    const [writer, folder] = command === 'claude' ? [claudeWriter, machine.claudeDir] : [codexWriter, machine.codexDir];
    const at = new Date().toISOString();
    const request = { session_id: crypto.randomUUID(), workdir: machine.project, to: { folder }, now: at };
    const steps = [
      { kind: 'prompt', text: 'Rename the module', at },
      { kind: 'reply', text: 'Half done', at },
    ];
    const lines = writer.writeConversation(steps, request).map((line) => `${JSON.stringify(line)}\n`);
    write(writer.destinationOf(request), lines.join(''));
    answerOf(await worker.run('Go on', { resume: request.session_id, model }));
    expect(api.requests).toMatchObject([
      { model, text: expect.stringMatching(/Rename the module.*Half done.*Go on/s) },
    ]);

    const unknown = crypto.randomUUID();
    await expect(worker.run('Go on', { resume: unknown })).rejects.toMatchObject({
      code: 'CLI_FAILED',
      message: expect.stringContaining(unknown),
    });
  });

  test('a limit is a failure with its reset to the second, in a completion too', async () => {
    await using machine = new Machine();
    const { worker, reply, limit } = await on(machine);
    const resetsAt = new Date(Math.floor(Date.now() / 60_000) * 60_000 + 3_617_000);
    reply(limit(resetsAt), limit(resetsAt));
    const failure = { reason: 'rate_limit', reach: 'account', resets_at: resetsAt.toISOString() };
    expect([await worker.run('Go'), await worker.complete()]).toMatchObject([{ failure }, { failure }]);
    expect(worker.pieces).toEqual([]);
  });
});

test("Claude Code's edits come with fragments and a patch, and its subagent's words stay out of the answer", async () => {
  await using machine = new Machine();
  const { worker, reply, say } = await claudeCodeOn(machine);
  const file_path = join(machine.project, 'a.txt');
  write(file_path, 'one\ntwo\n');
  reply(
    callTool('Read', { file_path }),
    callTool('Edit', { file_path, old_string: 'two', new_string: 'TWO' }),
    callTool('Agent', { description: 'Look around', prompt: 'Look', subagent_type: 'general-purpose' }),
    say('From the subagent'),
  );
  expect(answerOf(await worker.run('Edit it', { level: 'edit' })).text).toBe('Done.');
  expect(worker.pieces).toEqual(['Done.']);
  expect(worker.ended().flatMap(({ files = [] }) => files)).toEqual([
    { path: file_path, action: 'read', content: 'one\ntwo\n' },
    {
      path: file_path,
      action: 'edit',
      fragments: [{ before: 'two', after: 'TWO' }],
      patch: '@@ -1,2 +1,2 @@\n one\n-two\n+TWO\n',
    },
  ]);
  expect(worker.children).toMatchObject(
    ['running', 'succeeded'].map((status) => ({ description: 'Look around', status })),
  );
});

test("a command that Codex's sandbox stops is reported, though the app-server is silent about it", async () => {
  await using machine = new Machine();
  const { worker, reply } = await codexOn(machine);
  reply(callCodexTool('exec_command', { cmd: 'touch made' }));
  await worker.run('Go', { level: 'read_only' });
  expect(existsSync(join(machine.project, 'made'))).toBe(false);
  // On a slow machine the command lasts long enough to be reported as an ordinary failure.
  const status = expect.stringMatching(/denied|failed/);
  expect(worker.ended()).toMatchObject([{ status, command: expect.stringContaining('touch made') }]);
});

test("Codex's edits come with a patch, and its subagent's words stay out of the answer", async () => {
  await using machine = new Machine();
  const { api, worker, say } = await codexOn(machine);
  const path = join(machine.project, 'a.txt');
  write(path, 'one\ntwo\n');
  const collaborate = (name: string, input: object) => ({
    output: callCodexTool(name, input).output.map((call) => ({ ...call, namespace: 'collaboration' })),
  });
  const replies = [
    callCodexTool('apply_patch', '*** Begin Patch\n*** Update File: a.txt\n@@\n-two\n+TWO\n*** End Patch'),
    collaborate('spawn_agent', { task_name: 'look', message: 'Look around' }),
  ];
  const childEnded = () => worker.children.length === 2;
  api.respond = async ({ headers }) => {
    if (headers['x-openai-subagent']) return say('From the subagent');
    return (
      replies.shift() ??
      vi.waitUntil(childEnded, 60_000).then(
        () => say('Done.'),
        () => say('No child ended.'),
      )
    );
  };
  expect(answerOf(await worker.run('Edit it', { level: 'auto' })).text).toBe('Done.');
  expect(worker.pieces.join('')).not.toContain('subagent');
  expect(worker.ended()).toMatchObject([
    { files: [{ path, action: 'edit', patch: expect.stringContaining('-two\n+TWO') }] },
  ]);
  expect(worker.children.map(({ status }) => status)).toEqual(['running', 'succeeded']);
});
