import { browser } from 'wxt/browser';
import { defineBackground } from 'wxt/utils/define-background';
import { link, loadLink } from './extension/link.ts';
import { fromOwnPages, onMessage } from './extension/messages.ts';
import { openConsole, openInbox, togglePalette } from './extension/tabs.ts';
import { latestOnceKnown, watch } from './extension/watch.ts';

export default defineBackground(() => {
  watch();
  const loaded = loadLink();

  // Either event starts a worker that is not running, and starting is all that it has to do.
  browser.runtime.onStartup.addListener(() => {});
  browser.alarms.onAlarm.addListener(() => {});
  browser.alarms.create('reconnect', { periodInMinutes: 0.5 });

  browser.notifications.onClicked.addListener(openInbox);
  browser.commands.onCommand.addListener((_, tab) => {
    // The browser's own pages take no script.
    if (tab?.id !== undefined) togglePalette(tab.id).catch(openInbox);
  });

  onMessage('linkChanged', fromOwnPages(loadLink));
  onMessage('overview', fromOwnPages(latestOnceKnown));
  onMessage(
    'openConsole',
    fromOwnPages(async ({ data: href }) => {
      await loaded;
      if (link.value) await openConsole(link.value, href);
    }),
  );
});
