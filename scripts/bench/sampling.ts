/** By nearest rank, so it is always one of the samples. */
export function percentile(samples: number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil(share * samples.length) - 1] ?? Number.NaN;
}

export const median = (samples: number[]) => percentile(samples, 0.5);

export async function millisecondsOf(task: () => unknown): Promise<number> {
  const start = performance.now();
  await task();
  return performance.now() - start;
}

type Sampler = () => Promise<number>;

/** Medians of two samplers that take turns, so that a busy moment costs both. The first round only warms up. */
export async function sideBySide(rounds: number, samplers: { ours: Sampler; baseline: Sampler }) {
  const ours: number[] = [];
  const baseline: number[] = [];
  for (let round = 0; round <= rounds; round++) {
    baseline.push(await samplers.baseline());
    ours.push(await samplers.ours());
  }
  return { ours: median(ours.slice(1)), baseline: median(baseline.slice(1)) };
}
