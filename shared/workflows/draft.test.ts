import { expect, test } from 'vitest';
import { draftOf, templateOf, withSteps } from './draft.ts';
import { templateSchema } from './template.ts';

const steps = [{ id: 'a' }, { id: 'b', needs: [] }, { id: 'c', needs: ['b'] }];
const template = templateSchema.parse({
  id: 't',
  inputs: ['x', 'y'],
  steps: steps.map((step) => ({ ...step, profile: 'p', prompt: 'Go' })),
});
const draft = draftOf(template);
const [a, b, c] = draft.steps;
const needsAfter = (...edited) => templateOf(withSteps(draft, edited)).steps.map(({ needs }) => needs);

test('opening and saving changes nothing, and a renamed step is still waited for', () => {
  expect(templateOf(draft)).toEqual(template);
  expect(needsAfter(a, { ...b, id: 'renamed' }, c)).toEqual([undefined, [], ['renamed']]);
});

test('a step whose need is removed, or moved below it, does not start at once', () => {
  expect(needsAfter(a, c)).toEqual([undefined, undefined]);
  expect(needsAfter(a, c, b)).toEqual([undefined, undefined, []]);
});
