const { FUZZ_SEED = '1', FUZZ_TIMES = '1' } = process.env;

/** The suite repeats the same cases. The two variables search further. */
export const runs = (usual: number) => ({ seed: Number(FUZZ_SEED), numRuns: usual * Number(FUZZ_TIMES) });
