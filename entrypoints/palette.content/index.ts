import { browser } from 'wxt/browser';
import { defineContentScript } from 'wxt/utils/define-content-script';
import { onMessage } from '../extension/messages.ts';

// A frame whose colour scheme differs from its element's gets an opaque background.
const STYLE = `
  :host { all: initial !important; }
  dialog, iframe { width: 100%; max-width: none; height: 100%; max-height: none; margin: 0; padding: 0; border: 0; }
  dialog, ::backdrop { overflow: hidden; background: none; }
  iframe { color-scheme: light dark; }`;

/** Only puts a frame on the page. All that the palette shows is inside it, in the extension's origin and process. */
export default defineContentScript({
  registration: 'runtime',
  noScriptStartedPostMessage: true,
  main() {
    const host = document.createElement('div');
    const root = host.attachShadow({ mode: 'closed' });
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    root.adoptedStyleSheets = [sheet];
    // As a modal it lies above the page's own dialogs, and gives the focus back when it closes.
    const dialog = root.appendChild(document.createElement('dialog'));
    const frame = dialog.appendChild(document.createElement('iframe'));
    frame.title = 'Bridgedeck command palette';
    frame.src = browser.runtime.getURL('/palette-frame.html');

    function show() {
      if (!host.isConnected) document.documentElement.append(host);
      dialog.showModal();
      frame.contentWindow?.postMessage('shown', '*');
      frame.contentWindow?.focus();
    }

    // A closing popup hands the focus to the page, which would then get what is typed for the palette.
    addEventListener('focus', () => setTimeout(() => dialog.open && frame.contentWindow?.focus()));
    onMessage('hidePalette', () => dialog.close());
    onMessage('togglePalette', () => {
      if (dialog.matches(':modal')) dialog.close();
      else show();
      return true;
    });
    show();
  },
});
