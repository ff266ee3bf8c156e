import {
  Bot,
  Gauge,
  History,
  Inbox,
  ListChecks,
  Radar,
  Receipt,
  Settings2,
  ShieldCheck,
  Stethoscope,
  Workflow,
} from 'lucide-preact';
import {
  ACCESS_HREF,
  ACTIVITY_HREF,
  COSTS_HREF,
  DECK_HREF,
  DIAGNOSTICS_HREF,
  JOBS_HREF,
  LIMITS_HREF,
  REPLAY_HREF,
  SESSIONS_HREF,
  SETUP_HREF,
  WORKFLOWS_HREF,
} from '../../../shared/ui/console-links.ts';

export const VIEWS = {
  sessions: { title: 'Sessions', href: SESSIONS_HREF, icon: Inbox, key: 'S' },
  deck: { title: 'Deck', href: DECK_HREF, icon: Radar, key: 'D' },
  costs: { title: 'Costs', href: COSTS_HREF, icon: Receipt, key: 'C' },
  jobs: { title: 'Jobs', href: JOBS_HREF, icon: ListChecks, key: 'J' },
  workflows: { title: 'Workflows', href: WORKFLOWS_HREF, icon: Workflow, key: 'W' },
  limits: { title: 'Limits', href: LIMITS_HREF, icon: Gauge, key: 'L' },
  activity: { title: 'Agent activity', href: ACTIVITY_HREF, icon: Bot },
  replay: { title: 'Replay', href: REPLAY_HREF, icon: History },
  access: { title: 'Access', href: ACCESS_HREF, icon: ShieldCheck },
  diagnostics: { title: 'Diagnostics', href: DIAGNOSTICS_HREF, icon: Stethoscope },
  setup: { title: 'Providers & setup', href: SETUP_HREF, icon: Settings2 },
};

/** G, then its key, goes to one of these. */
export const KEYED_VIEWS = Object.values(VIEWS).filter((view) => 'key' in view);

export type View = keyof typeof VIEWS;
