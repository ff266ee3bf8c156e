import { batch, type ReadonlySignal, signal } from '@preact/signals';
import type { Problem } from '../refusal.ts';
import { SECOND } from '../time.ts';
import { problemOf } from './connection.ts';

const LOADS_PER_SECOND = 10;

export interface Resource<T> {
  /** The last good answer. It stays through a failed reload. */
  data: ReadonlySignal<T | undefined>;
  problem: ReadonlySignal<Problem | undefined>;
  reload(): Promise<void>;
}

export function sleep(span: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, span));
}

/** The first call runs `task` at once. Those that come before it has ended and `pause` has passed become one more. */
export function paced(task: () => Promise<unknown>, pause: () => number): () => void {
  let [due, busy] = [false, false];
  return async () => {
    due = true;
    if (busy) return;
    for (busy = true; due; await sleep(pause())) {
      due = false;
      await task();
    }
    busy = false;
  };
}

/**
 * A reload starts at once. Those asked for while it is in flight become one more after it,
 * and only a sustained flood is slowed down.
 */
export function createResource<T>(load: () => Promise<T>): Resource<T> {
  const data = signal<T>();
  const problem = signal<Problem>();
  let recentStarts: number[] = [];
  let stale = false;
  let running: Promise<void> | undefined;

  async function loadOnce() {
    try {
      const answer = await load();
      batch(() => {
        data.value = answer;
        problem.value = undefined;
      });
    } catch (error) {
      problem.value = problemOf(error);
    }
  }

  async function catchUp() {
    while (stale) {
      recentStarts = recentStarts.filter((start) => start > performance.now() - SECOND);
      if (recentStarts.length >= LOADS_PER_SECOND) await sleep(SECOND / LOADS_PER_SECOND);
      recentStarts.push(performance.now());
      stale = false;
      await loadOnce();
    }
    running = undefined;
  }

  function reload() {
    stale = true;
    running ??= catchUp();
    return running;
  }

  return { data, problem, reload };
}
