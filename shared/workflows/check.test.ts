import { expect, test } from 'vitest';
import { checkInputs, checkTemplate } from './check.ts';
import { expand, LONGEST_PROMPT } from './references.ts';

const step = (id: string, prompt = 'Go', more = {}) => ({ id, profile: 'default', prompt, ...more });
const check = (steps: unknown[], inputs = ['file']) => checkTemplate({ id: 't', inputs, steps }, ['default']);

test.each([
  ['Step "a": {{input.nope}} names no input', [step('a', '{{input.nope}}')]],
  ['Step "a": {{steps.a}} names no earlier step', [step('a', '{{steps.a}}')]],
  ['Step "a": {{steps.b}} names no earlier step', [step('a', '{{steps.b}}'), step('b')]],
  ['Step "a": {{inputs.file}} should be {{input.file}}', [step('a', '{{inputs.file}}')]],
  ['Step "b": {{steps.a.result}} names no earlier step', [step('a'), step('b', '{{steps.a.result}}')]],
  [
    'Step "b": {{steps.a}} names a step that this one does not wait',
    [step('a'), step('b', '{{steps.a}}', { needs: [] })],
  ],
  ['Step "a": It needs "b", which is no earlier step', [step('a', 'Go', { needs: ['b'] }), step('b')]],
  ['Step "a": An earlier step has the same id', [step('a'), step('a')]],
  ['Step "a": No profile is named "gone"', [step('a', 'Go', { profile: 'gone' })]],
  ['Step "b": prompt: Expected some text', [step('a'), step('b', ' ')]],
  ['Step "a": Unrecognized key: "aproval"', [step('a', 'Go', { aproval: true })]],
  ['Step 2: ', [step('a'), null]],
  ['steps: Too small', []],
])('a template is refused with: %s', (message, steps) => {
  expect(() => check(steps)).toThrow(message);
});

test('a step may quote one that it waits for through another, and braces that are no reference', () => {
  const last = step('d', '{{ steps.a }} <p style={{ color }}>{{user.name}}', { needs: ['c'] });
  expect(check([step('a'), step('b', 'Go', { needs: [] }), step('c'), last]).steps).toHaveLength(4);
});

test('a value that looks like a reference, or like a replacement pattern, stays text', () => {
  const values = { a: '{{input.b}} $& $1', b: 'secret' };
  expect(expand('<{{input.a}}>', ({ name }) => values[name])).toBe('<{{input.b}} $& $1>');
});

test('many references to a long value are refused before they fill the memory', () => {
  expect(() => expand('{{input.a}}'.repeat(9000), () => 'x'.repeat(LONGEST_PROMPT / 2))).toThrow('is over');
});

test('inputs must be exactly those declared, even one named like a property of every object', () => {
  const template = check([step('a')], ['file', 'constructor']);
  expect(() => checkInputs(template, { file: 'a' })).toThrow('"constructor" is missing');
  expect(() => checkInputs(template, { file: 'a', constructor: '', fiel: 'b' })).toThrow('"fiel" is not an input');
  expect(checkInputs(template, { file: [1, null], constructor: '' })).toEqual({ file: '[1,null]', constructor: '' });
});
