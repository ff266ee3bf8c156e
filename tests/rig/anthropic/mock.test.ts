import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { installClaudeCode } from '../claude-code.ts';
import { Machine } from '../machine.ts';
import { startTmux } from '../tmux.ts';
import { inOrder, isTurn, startAnthropicMock } from './mock.ts';
import * as replies from './replies.ts';

describe('the real Claude Code', () => {
  test('runs a tool for the mock, and resumes with the history on another model', async () => {
    await using machine = new Machine();
    const file_path = join(machine.project, 'notes.txt');
    writeFileSync(file_path, 'The launch is on Tuesday.');
    await using api = await startAnthropicMock(inOrder(replies.callTool('Read', { file_path }), replies.say('Read.')));
    const claude = installClaudeCode(machine, api);

    const first = await claude.print('Read the notes');
    expect(first).toMatchObject({ is_error: false, result: 'Read.' });
    await claude.print('Go on', ['--resume', first.session_id, '--model', 'sonnet']);

    const resumed = api.requests.findLast(isTurn);
    expect(resumed?.model).toContain('sonnet');
    expect(resumed?.text).toMatch(/Read the notes.*The launch is on Tuesday.*Go on/s);
    expect(api.violations).toEqual([]);
  });

  test.each([
    [replies.overloaded(), /529 Overloaded/],
    [replies.serverError(), /500 Internal server error/],
    [replies.rateLimited(), /429/],
    [replies.unauthorized(), /Invalid API key/],
    [replies.modelNotFound('any'), /issue with the selected model/],
    [replies.outOfCredit(), /Credit balance is too low/],
    [replies.promptTooLong(), /Prompt is too long/],
  ])('recognises $error.message', async (reply, shown) => {
    await using api = await startAnthropicMock(() => reply);
    await using machine = new Machine();
    const outcome = await installClaudeCode(machine, api).print('Hello');
    expect(outcome).toMatchObject({ is_error: true, result: expect.stringMatching(shown) });
  });

  test('answers in its terminal interface, and then meets a subscription limit', async () => {
    const limit = replies.subscriptionLimit(new Date(Date.now() + 3_600_000));
    await using api = await startAnthropicMock(inOrder(replies.say('First answer.'), limit));
    await using machine = new Machine();
    const claude = installClaudeCode(machine, api, 'subscription');
    const tui = await claude.open(await startTmux(machine));

    await tui.ask('Begin the work');
    await tui.shows('First answer.');
    await tui.ask('Finish the work');
    await tui.shows(/hit your .*limit/);
    expect(api.requests.findLast(isTurn)?.headers.authorization).toContain('made-up');
    expect(api.violations).toEqual([]);
  });
});

describe('the mock refuses', () => {
  const user = (...content: object[]) => ({ role: 'user', content });
  const text = (words: string) => ({ type: 'text', text: words });
  const call = (id: string) => ({ role: 'assistant', content: [{ type: 'tool_use', id, name: 'Read', input: {} }] });
  const result = (tool_use_id: string) => ({ type: 'tool_result', tool_use_id, content: 'ok' });
  const hello = user(text('Hello'));

  test.each([
    ['a call with no result', [hello, call('a'), hello], /without `tool_result`/],
    ['a call that ends the conversation', [hello, call('a')], /without `tool_result`/],
    ['text before a result', [hello, call('a'), user(text('Here'), result('a'))], /without `tool_result`/],
    ['a result with no call', [user(result('a'))], /unexpected `tool_use_id`/],
    ['an id used twice', [hello, call('a'), user(result('a')), call('a'), user(result('a'))], /unique/],
    ['an id with punctuation', [hello, call('call:1'), user(result('call:1'))], /pattern/],
    ['blank text', [user(text(' '))], /non-whitespace/],
    ['an empty message', [user()], /non-empty/],
    ['half an emoji', [user(text('\ud83d'))], /surrogate/],
    ['more than the window holds', [user(text('word '.repeat(1000)))], /too long/],
  ])('%s', async (_, messages, fault) => {
    await using api = await startAnthropicMock();
    api.window = 1000;
    const body = JSON.stringify({ model: 'claude', max_tokens: 1, messages });
    const response = await fetch(`${api.url}/v1/messages`, { method: 'POST', body });
    expect(response.status).toBe(400);
    expect(api.violations).toEqual([expect.stringMatching(fault)]);
  });
});
