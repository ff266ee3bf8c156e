import { Bot, History, Inbox } from 'lucide-preact';
import { ACTIVITY_HREF, REPLAY_HREF, SESSIONS_HREF } from '../route.ts';

export const VIEWS = {
  sessions: { title: 'Sessions', href: SESSIONS_HREF, icon: Inbox },
  activity: { title: 'Agent activity', href: ACTIVITY_HREF, icon: Bot },
  replay: { title: 'Replay', href: REPLAY_HREF, icon: History },
};
