import { expect, test } from 'vitest';
import { crashRounds } from './crash/rounds.ts';
import { MOMENTS } from './crash/witness.ts';

test('kill -9 in every kind of work loses no acknowledged write, repeats nothing and leaves no CLI', async () => {
  const { rounds, faults, effects } = await crashRounds({ rounds: MOMENTS.length, seed: 1, patience: 60_000 });
  expect(faults).toEqual([]);
  expect(rounds).toBe(MOMENTS.length);
  expect(effects).toBeGreaterThan(1);
}, 180_000);
