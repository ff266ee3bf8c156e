import { expect, test } from 'vitest';
import { formFields, formInput } from './schema-form.ts';

const fields = formFields({
  properties: {
    text: { type: 'string' },
    count: { type: 'integer', default: 20 },
    loud: { type: 'boolean' },
    size: { enum: [1, '1'] },
    tags: { type: 'array' },
  },
});
const inputFrom = (typed: Record<string, string>) => formInput(fields, (name) => typed[name] ?? '');

test('values keep the types that the schema gives them, including false and zero', () => {
  expect(inputFrom({ text: '7', count: '0', loud: '1', size: '1', tags: '["a"]' })).toEqual({
    text: '7',
    count: 0,
    loud: false,
    size: '1',
    tags: ['a'],
  });
});

test('empty fields are left out, and bad JSON is refused by name', () => {
  expect(inputFrom({})).toEqual({});
  expect(() => inputFrom({ tags: 'a, b' })).toThrow('tags is not JSON');
});

test('a malformed schema still gives a form', () => {
  for (const schema of [null, 'text', [], { properties: [1] }]) expect(formFields(schema)).toEqual([]);
  expect(formFields({ properties: { odd: true }, required: 'odd' })).toMatchObject([{ kind: 'json', required: false }]);
});
