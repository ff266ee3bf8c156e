import type { Step } from './template.ts';

/** The ids of the steps that must have succeeded before this one starts, directly or through another. */
export function awaitedBy(steps: Step[], index: number): string[] {
  const earlier = steps.slice(0, index);
  const all = earlier.map(({ id }) => id);
  const awaited = new Set(steps[index]?.needs ?? all);
  for (const [at, { id, needs = all.slice(0, at) }] of [...earlier.entries()].reverse()) {
    if (awaited.has(id)) for (const other of needs) awaited.add(other);
  }
  return all.filter((id) => awaited.has(id));
}
