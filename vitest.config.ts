import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // An end-to-end test runs a relay, an agent and a browser at once, but mostly waits on them.
    maxWorkers: Math.max(3, Math.floor(availableParallelism() / 2)),
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 30_000 } },
    unstubEnvs: true,
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['{shared,bridge-server,entrypoints,scripts}/**/*.test.ts'] },
      },
      {
        extends: true,
        test: { name: 'e2e', include: ['tests/**/*.test.ts'], globalSetup: 'tests/rig/global-setup.ts' },
      },
    ],
  },
});
