import { expect, test } from 'vitest';
import { singleTurn } from '../../shared/jobs/completion.ts';
import { requireFitting } from './answer-check.ts';

const functions = ['add', 'send'].map((name) => ({ name, description: '', parameters: {} }));
const call = (name: string, text = '{}') => ({ calls: [{ id: 'call_1', name, arguments: text }] });
const tree = { type: 'object', properties: { size: { type: 'integer' }, child: { $ref: '#' } } };

const check = (asked: object, answered: object) =>
  requireFitting(
    { ...singleTurn('Hello'), functions, choice: 'auto', ...asked },
    { text: '', calls: [], finish_reason: 'stop', usage: null, ...answered },
  );

test.each([
  ['did not call add', { choice: { name: 'add' } }, { text: 'Four.' }],
  ['called send', { choice: { name: 'add' } }, call('send')],
  ['called no function', { choice: 'required' }, { text: 'Four.' }],
  ['called add', { choice: 'none' }, call('add')],
  ['called Bash', {}, call('Bash')],
  ['arguments for add are not JSON', {}, call('add', '{"a":')],
  ['cut at max_tokens', { schema: tree }, { text: '{"size":', finish_reason: 'length' }],
  ['#/child/size', { schema: tree }, { text: '{"child":{"size":"big"}}' }],
  ['could not be checked', { schema: { pattern: '^(a+)+$' } }, { text: `"${'a'.repeat(64)}!"` }],
])('an answer is refused with "%s"', async (message, asked, answered) => {
  await expect(check(asked, answered)).rejects.toThrow(message);
});

test('a call stands in for the JSON that was asked for, and null is JSON', async () => {
  await expect(check({ schema: tree }, call('add'))).resolves.toBeUndefined();
  await expect(check({ schema: { type: 'null' } }, { text: 'null' })).resolves.toBeUndefined();
});
