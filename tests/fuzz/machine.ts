import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { vi } from 'vitest';
import { Refusal } from '../../shared/refusal.ts';
import { openState } from '../rig/in-process.ts';
import { runs } from './runs.ts';

/** What to do, and a number that chooses what to do it to. */
type Move = [name: string, pick: number];

interface StateMachine {
  moves: Record<string, (pick: number) => unknown>;
  /** Throws if a rule is broken. Gives the states that it sees. */
  check(): string[];
}

/** Counted from the newest, which is where most can happen. */
export function pickFrom<T>(choices: T[], pick: number): T {
  const choice = choices.at(-1 - (pick % choices.length));
  if (choice === undefined) throw new Refusal('NOT_FOUND', 'There is nothing to choose.', '');
  return choice;
}

export function movesOf(weights: Record<string, number>, others: string[]): fc.Arbitrary<Move[]> {
  const names = [...Object.entries(weights).flatMap(([name, weight]) => Array<string>(weight).fill(name)), ...others];
  return fc.array(fc.tuple(fc.constantFrom(...names), fc.constantFrom(0, 0, 0, 1, 1, 2, 3)), {
    maxLength: 60,
    size: 'max',
  });
}

/** Plays each list of moves on a new database, where a move may be refused but not crash. Gives the states reached. */
export async function checkMachine(
  build: (opened: ReturnType<typeof openState>) => Promise<StateMachine>,
  lists: fc.Arbitrary<Move[]>,
): Promise<string[]> {
  using cleanUp = new DisposableStack();
  vi.useFakeTimers({ toFake: ['Date'] });
  cleanUp.defer(vi.useRealTimers);
  const reached = new Set<string>();
  const property = fc.asyncProperty(lists, async (list) => {
    using folder = mkdtempDisposableSync(join(tmpdir(), 'bridgedeck-'));
    using opened = openState(folder.path);
    const { moves, check } = await build(opened);
    for (const [name, pick] of list) {
      vi.advanceTimersByTime(1);
      try {
        await moves[name]?.(pick);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
      }
      for (const state of check()) reached.add(state);
    }
  });
  await fc.assert(property, runs(60));
  return [...reached].sort();
}
