import { FlaskConical, Inbox, PanelsTopLeft, Plug } from 'lucide-preact';
import type { Overview } from '../../shared/api.ts';
import { visible } from '../../shared/text.ts';
import { SESSIONS_HREF, sessionHref } from '../../shared/ui/console-links.ts';
import type { PaletteItem } from '../../shared/ui/palette.tsx';
import { actionItem, commandItem, sessionItem } from '../../shared/ui/palette-items.ts';
import { sendMessage } from '../extension/messages.ts';
import type { PageTool } from '../extension/page-tools.ts';
import { openHarness, openInbox, openPage } from '../extension/tabs.ts';

const showInConsole = (href: string) => sendMessage('openConsole', href);

/** An action opens in a tab of its own: the page under the palette could cover or move what is shown here. */
export function relayItems({ actions, sessions }: Overview): PaletteItem[] {
  return [
    ...actions.map((action) => actionItem(action, () => openPage(`/popup.html?tab#${action.id}`))),
    ...sessions.map((session) => sessionItem(session, () => showInConsole(sessionHref(session.key)))),
  ];
}

export function toolItem(tool: PageTool, run: () => void): PaletteItem {
  const [title, detail] = [visible(tool.name), visible(tool.title || tool.description)];
  return { id: `tool ${tool.name}`, group: 'Page tool', title, detail, icon: Plug, staysOpen: true, run };
}

export function commandItems(connected: boolean, tabId: number | undefined): PaletteItem[] {
  const toConsole = { title: 'Open the console', icon: PanelsTopLeft, run: () => showInConsole(SESSIONS_HREF) };
  return [
    { title: connected ? 'Open the inbox' : 'Connect to a relay', icon: Inbox, run: openInbox },
    ...(connected ? [toConsole] : []),
    { title: "Check this page's WebMCP tools", icon: FlaskConical, run: () => openHarness(tabId) },
  ].map(commandItem);
}
