import { FileText, Keyboard, LogOut, Plug, Stamp } from 'lucide-preact';
import type { ActionView, Overview } from '../../../shared/api.ts';
import type { SessionView } from '../../../shared/sessions/view.ts';
import { visible } from '../../../shared/text.ts';
import { displayName } from '../../../shared/ui/format.ts';
import { Palette, type PaletteItem } from '../../../shared/ui/palette.tsx';
import { STATUS_LOOK } from '../../../shared/ui/status-badge.tsx';
import { attempt } from '../parts/toast.tsx';
import { relay } from '../relay/client.ts';
import { go, route, SESSIONS_HREF, sessionHref } from '../route.ts';
import { closeOverlay, openOverlay } from './overlay.ts';
import { VIEWS } from './views.ts';

function actionItem(action: ActionView): PaletteItem {
  return {
    id: action.id,
    group: 'Approval',
    title: visible(action.title),
    keywords: `approve reject ${action.id}`,
    icon: Stamp,
    run: () => go(action.kind === 'handoff' && action.session_key ? sessionHref(action.session_key) : SESSIONS_HREF),
  };
}

function sessionItem(session: SessionView): PaletteItem {
  const { word, icon } = STATUS_LOOK[session.status];
  return {
    id: session.key,
    group: 'Session',
    title: displayName(session),
    detail: visible([word, !session.verified && 'unverified', session.task].filter(Boolean).join(' · ')),
    keywords: [session.id, session.active_model, session.source].join(' '),
    icon,
    run: () => go(sessionHref(session.key)),
  };
}

function commandItems(): PaletteItem[] {
  const report = { title: 'Incident report', icon: FileText, run: () => openOverlay('report') };
  return [
    ...(route.value.view === 'session' ? [report] : []),
    ...Object.values(VIEWS).map(({ title, href, icon }) => ({ title: `Go to ${title}`, icon, run: () => go(href) })),
    { title: 'WebMCP tools and agent prompt', icon: Plug, run: () => openOverlay('webmcp') },
    { title: 'Keyboard shortcuts', icon: Keyboard, run: () => openOverlay('shortcuts') },
    { title: 'Sign out', icon: LogOut, run: () => attempt(relay.signOut()) },
  ].map((command) => ({ ...command, id: command.title, group: 'Command' }));
}

export function CommandPalette({ overview }: { overview: Overview }) {
  const items = [...overview.actions.map(actionItem), ...overview.sessions.map(sessionItem), ...commandItems()];
  return <Palette items={items} onClose={closeOverlay} />;
}
