import { defineConfig } from 'vite';

export default defineConfig({
  root: import.meta.dirname,
  base: './',
  logLevel: 'warn',
  build: {
    outDir: '../../dist/console',
    emptyOutDir: true,
    target: 'es2024',
    cssTarget: ['chrome123', 'firefox128', 'safari17.5'],
    // The relay's CSP refuses fonts in data: URLs.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
  },
});
