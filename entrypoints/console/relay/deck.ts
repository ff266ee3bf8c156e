import type { COSTS_CHANGED } from '../../../shared/costs/report.ts';
import type { Project } from '../../../shared/deck/model.ts';
import type { Reply, Turn, View } from '../../../shared/deck/view.ts';
import type { JournalEvent } from '../../../shared/events.ts';
import { relay } from './client.ts';
import { useLive } from './live.ts';

export type ListedProject = Project & { open_decisions: number };

export const timeZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

export const changesDeck = ({ kind }: JournalEvent) => kind.startsWith('deck_');
export const changesCosts = ({ kind }: JournalEvent) => kind === ('costs_changed' satisfies typeof COSTS_CHANGED);

/** An empty id stands for all projects. */
const within = (project: string) => ({ project: project || undefined, time_zone: timeZone() });

export const deck = {
  turns: async () => (await relay.json<{ turns: Turn[] }>('deck/chat')).turns,
  say: (text: string, project: string, signal: AbortSignal) =>
    relay.json<Reply>('deck/chat', { body: { text, ...within(project) }, signal }),
  view: (plan: unknown, project: string, signal: AbortSignal) =>
    relay.json<View>('deck/view', { body: { plan, ...within(project) }, signal }),
};

export const openDecisions = (projects: ListedProject[] = []) =>
  projects.reduce((sum, { open_decisions }) => sum + open_decisions, 0);

export function useProjects() {
  return useLive(async () => (await relay.json<{ projects: ListedProject[] }>('deck/projects')).projects, changesDeck);
}
