import { expect, test } from 'vitest';
import { obeyRun, type Run, type RunStatus, readySteps, type StepStatus, statusOf, waitingStep } from './run.ts';
import { templateSchema } from './template.ts';

/** `b` and `c` run side by side after `a`, and `d` names nothing. */
function runWith(statuses: StepStatus[], status: RunStatus = 'running'): Run {
  const steps = [{ id: 'a' }, { id: 'b' }, { id: 'c', needs: ['a'] }, { id: 'd' }];
  return {
    ...{ id: 'run-1', inputs: {}, client: 'person', status, created_at: '', updated_at: '' },
    template: templateSchema.parse({ id: 't', steps: steps.map((step) => ({ ...step, profile: 'p', prompt: 'Go' })) }),
    steps: steps.map(({ id }, index) => ({ ...waitingStep(id), status: statuses[index] ?? 'waiting' })),
  };
}
const ready = (run: Run) => readySteps(run).map(({ id }) => id);

test('a step without needs waits for every earlier step, not only the one before it', () => {
  expect(ready(runWith([]))).toEqual(['a']);
  expect(ready(runWith(['succeeded']))).toEqual(['b', 'c']);
  expect(ready(runWith(['succeeded', 'running', 'succeeded']))).toEqual([]);
  expect(ready(runWith(['succeeded', 'succeeded', 'succeeded']))).toEqual(['d']);
});

test('nothing starts in a paused or a canceled run', () => {
  expect(ready(runWith(['succeeded'], 'paused'))).toEqual([]);
  expect(ready(runWith(['succeeded'], 'canceled'))).toEqual([]);
});

test.each<[StepStatus[], RunStatus, RunStatus]>([
  [['limited'], 'running', 'running'],
  [['needs_you'], 'running', 'needs_you'],
  [['succeeded', 'failed', 'running'], 'running', 'running'],
  [['succeeded', 'failed', 'succeeded'], 'running', 'failed'],
  [['queued'], 'failed', 'running'],
  [['failed'], 'paused', 'paused'],
  [['succeeded', 'succeeded', 'succeeded', 'succeeded'], 'paused', 'succeeded'],
  [['succeeded', 'succeeded', 'succeeded', 'succeeded'], 'canceled', 'canceled'],
])('with steps %j, a run that was %s is %s', (steps, before, after) => {
  expect(statusOf(runWith(steps, before))).toBe(after);
});

test('resuming never repeats a failed job, whose effects are for the person to check', () => {
  expect(() => obeyRun(runWith(['interrupted'], 'failed'), 'resume')).toThrow('cannot resume');
  expect(ready(obeyRun(runWith(['not_approved'], 'failed'), 'resume'))).toEqual(['a']);
});
