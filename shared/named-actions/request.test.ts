import { expect, test } from 'vitest';
import { readVerb } from '../chat/command.ts';
import { parse } from '../parse.ts';
import { namedActionsSchema } from './declaration.ts';
import { invoke } from './request.ts';

const declare = (deploy: object) => parse(namedActionsSchema, { deploy }, '');
const actions = declare({
  argv: ['ship', '--to={place}', '{copies}', '{note}'],
  parameters: {
    place: { type: 'choice', values: ['staging', 'production'] },
    copies: { type: 'integer', max: 9, default: 2 },
    note: { type: 'text', default: 'none' },
  },
});

test('an action that names no tier needs a passkey', () => {
  expect(actions.deploy.tier).toBe(2);
});

test('a value is one argument, and is never filled in again', () => {
  const { argv } = invoke('deploy', actions.deploy, { place: 'staging', note: '$& {place}; rm -r "x"' });
  expect(argv).toEqual(['ship', '--to=staging', '2', '$& {place}; rm -r "x"']);
});

test('a text may default to nothing', () => {
  const { deploy } = declare({ argv: ['ship', '{note}'], parameters: { note: { type: 'text', default: '' } } });
  expect(invoke('deploy', deploy, {}).argv).toEqual(['ship', '']);
});

test.each([
  [{}, 'place'],
  [{ place: 'moon' }, 'place'],
  [{ place: 'staging', copies: 10 }, 'copies'],
  [{ place: 'staging', copies: '' }, 'copies'],
  [{ place: 'staging', note: '--force' }, 'dash'],
  [{ place: 'staging', note: 'a\nb' }, 'one line'],
  [{ place: 'staging', tier: 1 }, 'tier'],
])('%j is refused', (values, cause) => {
  expect(() => invoke('deploy', actions.deploy, values)).toThrow(cause);
});

test.each([
  [{ argv: ['sh', '-c', 'ship {note}'], parameters: { note: { type: 'text' } } }, 'free text'],
  [{ argv: ['{note}'], parameters: { note: { type: 'text' } } }, 'free text'],
  [{ argv: ['ship', '{plase}'] }, '{plase} is not among'],
  [{ argv: ['./ship'], directory: 'app' }, 'absolute'],
])('the declaration %j is refused', (declaration, cause) => {
  expect(() => declare(declaration)).toThrow(cause);
});

test('a sentence that starts with a verb is not taken for the verb', () => {
  const values = { place: 'production', note: 'two words' };
  expect(readVerb('Deploy to production note="two words"', actions)).toEqual({ is: 'action', name: 'deploy', values });
  for (const line of ['deploy staging production', "deploy isn't working", 'pause job-12', 'constructor']) {
    expect(readVerb(line, actions)).toBeNull();
  }
});
