import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { axisOf, extentOf, stack } from './scale.ts';

test('a credit hangs below zero, and an unpriced part takes no room', () => {
  expect(stack([3, null, -1, 2, -4])).toEqual([
    { series: 0, low: 0, high: 3 },
    { series: 2, low: -1, high: 0 },
    { series: 3, low: 3, high: 5 },
    { series: 4, low: -5, high: -1 },
  ]);
});

test('an axis holds every column on a few ticks, from millionths of a dollar to billions', async () => {
  const amount = fc.option(fc.integer({ min: -1000, max: 1000 }));
  const points = fc.array(fc.array(amount, { maxLength: 4 }));
  await fc.assert(
    fc.property(points, fc.integer({ min: -6, max: 9 }), (values, power) => {
      const extent = extentOf(values.map((own) => stack(own.map((value) => value && value * 10 ** power))));
      const { low, high, ticks } = axisOf(extent, 0);
      const slack = (high - low) * 1e-9;
      expect(low).toBeLessThanOrEqual(extent.low + slack);
      expect(high).toBeGreaterThanOrEqual(extent.high - slack);
      expect(ticks.map(Math.abs)).toContain(0);
      expect(ticks.length).toBeLessThanOrEqual(7);
    }),
    { seed: 1 },
  );
});

test('a count has no ticks between whole numbers', () => {
  expect(axisOf({ low: 0, high: 2 }, 1).ticks).toEqual([0, 1, 2]);
});
