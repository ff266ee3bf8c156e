import { expect, test } from 'vitest';
import { startOpenAiMock } from './mock.ts';

const message = (role: string, type: string, text: string) => ({ role, content: [{ type, text }] });
const user = (text: string) => message('user', 'input_text', text);
const call = (call_id: string, name = 'Read') => ({ type: 'function_call', call_id, name, arguments: '{}' });
const output = (call_id: string) => ({ type: 'function_call_output', call_id, output: 'ok' });

test.each([
  ['a call with no output', [call('a')], /No tool output/],
  ['an output with no call', [output('a')], /No tool call/],
  ['a call id used twice', [call('a'), output('a'), call('a'), output('a')], /Duplicate/],
  ['a call id over 64 characters', [call('a'.repeat(65)), output('a'.repeat(65))], /64/],
  ['a name with punctuation', [call('a', 'files.read'), output('a')], /pattern/],
  ["another vendor's item id", [{ ...call('a'), id: 'toolu_1' }, output('a')], /begins with 'fc'/],
  ['an answer written as input', [message('assistant', 'input_text', 'Hello')], /Invalid value/],
  ['blank text', [user(' ')], /empty/],
  ['half an emoji', [user('\ud83d')], /surrogate/],
  ['more than the window holds', [user('word '.repeat(1000))], /context window/],
])('the mock refuses %s', async (_, input, fault) => {
  await using api = await startOpenAiMock();
  api.window = 1000;
  await fetch(`${api.url}/v1/responses`, { method: 'POST', body: JSON.stringify({ model: 'gpt', input }) });
  expect(api.violations).toEqual([expect.stringMatching(fault)]);
  expect(api.requests).toEqual([]);
});
