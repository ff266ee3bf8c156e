import { FileText, Keyboard, LogOut, Plug } from 'lucide-preact';
import type { ActionView, Overview } from '../../../shared/api.ts';
import type { JobView } from '../../../shared/jobs/api.ts';
import { visible } from '../../../shared/text.ts';
import { jobHref, SESSIONS_HREF, sessionHref } from '../../../shared/ui/console-links.ts';
import { Palette, type PaletteItem } from '../../../shared/ui/palette.tsx';
import { actionItem, commandItem, sessionItem } from '../../../shared/ui/palette-items.ts';
import { attempt } from '../../../shared/ui/toast.tsx';
import { lookOfJob } from '../jobs/job-look.tsx';
import { bridge, movesAJob } from '../relay/bridge.ts';
import { relay } from '../relay/client.ts';
import { useLive } from '../relay/live.ts';
import { go, route } from '../route.ts';
import { closeOverlay, openOverlay } from './overlay.ts';
import { VIEWS } from './views.ts';

const JOBS_SEARCHED = 200;

function placeOf({ kind, session_key }: ActionView): string {
  return kind === 'handoff' && session_key ? sessionHref(session_key) : SESSIONS_HREF;
}

function jobItem(job: JobView): PaletteItem {
  const [word, , icon] = lookOfJob(job);
  const { id, title, profile } = job;
  const detail = `${word} · ${profile}`;
  return { id, group: 'Job', title: visible(title), detail, keywords: id, icon, run: () => go(jobHref(id)) };
}

function commandItems(): PaletteItem[] {
  const report = { title: 'Incident report', icon: FileText, run: () => openOverlay('report') };
  return [
    ...(route.value.view === 'session' ? [report] : []),
    ...Object.values(VIEWS).map(({ title, href, icon }) => ({ title: `Go to ${title}`, icon, run: () => go(href) })),
    { title: 'WebMCP tools and agent prompt', icon: Plug, run: () => openOverlay('webmcp') },
    { title: 'Keyboard shortcuts', icon: Keyboard, run: () => openOverlay('shortcuts') },
    { title: 'Sign out', icon: LogOut, run: () => attempt(relay.signOut()) },
  ].map(commandItem);
}

export function CommandPalette({ overview }: { overview: Overview }) {
  const jobs = useLive(() => bridge.jobs(JOBS_SEARCHED), movesAJob).data.value?.jobs ?? [];
  const items = [
    ...overview.actions.map((action) => actionItem(action, () => go(placeOf(action)))),
    ...overview.sessions.map((session) => sessionItem(session, () => go(sessionHref(session.key)))),
    ...jobs.map(jobItem),
    ...commandItems(),
  ];
  return <Palette items={items} onClose={closeOverlay} />;
}
