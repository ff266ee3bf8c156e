import { defineConfig } from 'wxt';
import { EXTENSION_KEY } from './shared/extension.ts';

/** `entrypoints/` also holds pages that are built apart from the extension. */
const OWN_ENTRYPOINTS = ['background', 'popup', 'palette', 'palette-frame', 'harness'];

export default defineConfig({
  outDir: 'dist',
  outDirTemplate: 'extension',
  publicDir: 'entrypoints/extension/public',
  imports: false,
  hooks: {
    'entrypoints:found': (_, found) => {
      found.splice(0, found.length, ...found.filter(({ name }) => OWN_ENTRYPOINTS.includes(name)));
    },
  },
  vite: () => ({
    build: { target: 'chrome137', modulePreload: { polyfill: false } },
    // The icons' "use client" means nothing outside React.
    logLevel: 'error',
  }),
  manifest: {
    name: 'Bridgedeck',
    description: 'Tells you when a coding agent is stuck, and lets you approve what continues it.',
    key: EXTENSION_KEY,
    // The first version with Ed25519 in WebCrypto.
    minimum_chrome_version: '137',
    permissions: ['activeTab', 'alarms', 'notifications', 'scripting'],
    host_permissions: ['http://localhost/*'],
    commands: {
      _execute_action: { suggested_key: { default: 'Alt+Shift+D' } },
      palette: { suggested_key: { default: 'Alt+Shift+K' }, description: 'Open the command palette' },
    },
    // With an address that changes on every start, a site can neither frame the palette nor detect the extension.
    web_accessible_resources: [
      { resources: ['palette-frame.html'], matches: ['http://*/*', 'https://*/*'], use_dynamic_url: true },
    ],
  },
});
