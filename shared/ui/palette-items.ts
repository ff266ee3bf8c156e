import { Stamp } from 'lucide-preact';
import type { ActionView } from '../api.ts';
import type { SessionView } from '../sessions/view.ts';
import { visible } from '../text.ts';
import { displayName } from './format.ts';
import type { PaletteItem } from './palette.tsx';
import { STATUS_LOOK } from './status-badge.tsx';

export function actionItem(action: ActionView, run: () => void): PaletteItem {
  return {
    id: action.id,
    group: 'Approval',
    title: visible(action.title),
    keywords: `approve reject ${action.id}`,
    icon: Stamp,
    run,
  };
}

export function sessionItem(session: SessionView, run: () => void): PaletteItem {
  const { word, icon } = STATUS_LOOK[session.status];
  return {
    id: session.key,
    group: 'Session',
    title: displayName(session),
    detail: visible([word, !session.verified && 'unverified', session.task].filter(Boolean).join(' · ')),
    keywords: [session.id, session.active_model, session.source].join(' '),
    icon,
    run,
  };
}

export function commandItem(command: Pick<PaletteItem, 'title' | 'icon' | 'run'>): PaletteItem {
  return { ...command, id: command.title, group: 'Command' };
}
