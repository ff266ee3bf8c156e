import { defineConfig } from 'vite';

// One bundle with its dependencies inside starts several times faster than a tree of modules.
export default defineConfig({
  root: import.meta.dirname,
  logLevel: 'warn',
  ssr: { noExternal: true },
  build: {
    ssr: true,
    target: 'node24',
    outDir: '../dist/relay',
    emptyOutDir: true,
    license: { fileName: 'third-party-licenses.md' },
    rolldownOptions: {
      // A worker is started by its file's name, and the benchmark imports `prepare` by name.
      input: [
        'cli/main.ts',
        'transfer/prepare.ts',
        'transfer/transfer-worker.ts',
        'deck/measure-worker.ts',
        'costs/ledger-worker.ts',
        'costs/scan-worker.ts',
      ],
      output: { chunkFileNames: '[name]-[hash].js' },
    },
  },
});
