import { expect, test, vi } from 'vitest';
import { createResource, paced } from './resource.ts';

test('reloads asked for during a load become one more, so the last change is never missed', async () => {
  const first = Promise.withResolvers<string>();
  let loads = 0;
  const resource = createResource(async () => (++loads === 1 ? first.promise : 'fresh'));
  const done = resource.reload();
  for (let event = 0; event < 50; event++) void resource.reload();
  expect(loads).toBe(1);

  first.resolve('stale');
  await done;
  expect([loads, resource.data.value]).toEqual([2, 'fresh']);
});

test('a failed reload does not blank what was shown', async () => {
  let reachable = true;
  const resource = createResource(() => (reachable ? Promise.resolve('shown') : Promise.reject(new TypeError())));
  await resource.reload();
  reachable = false;
  await resource.reload();
  expect([resource.data.value, resource.problem.value?.code]).toEqual(['shown', 'NOT_CONNECTED']);
});

test('a flood of calls runs a paced task once at its start and once after its end', async () => {
  vi.useFakeTimers();
  const task = vi.fn(async () => {});
  const ask = paced(task, () => 1000);
  for (let event = 0; event < 50; event++) ask();
  await vi.advanceTimersByTimeAsync(999);
  expect(task).toHaveBeenCalledTimes(1);
  await vi.runAllTimersAsync();
  expect(task).toHaveBeenCalledTimes(2);
  ask();
  expect(task).toHaveBeenCalledTimes(3);
  vi.useRealTimers();
});
