import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

/** Only `npm run test:all` has these. With them, two cores can take over ten minutes. */
const LONG = [
  'bridge-server/transfer/properties.test.ts',
  'tests/{install,faults,unattended,smoke,demo,passkeys}.test.ts',
  'tests/{codex-cli,codex-live,cross-vendor-setbacks,permission-claude-code}.test.ts',
  'tests/{job-agents,mcp-agents,workers-faults,workflow-console}.test.ts',
  'tests/console-{access,accessibility,deck,jobs,limits,transfer}.test.ts',
  'tests/extension-{popup,tools,worker}.test.ts',
];

export default defineConfig(({ mode }) => ({
  test: {
    exclude: ['**/node_modules/**', ...(mode === 'all' ? [] : LONG)],
    // An end-to-end test runs a relay, an agent and a browser at once, but mostly waits on them.
    maxWorkers: Math.max(3, Math.floor(availableParallelism() / 2)),
    // A fresh process for each file costs most of a second.
    isolate: false,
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
}));
