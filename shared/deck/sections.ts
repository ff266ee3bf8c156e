import { isWaiting } from './decisions.ts';
import type { Holdings } from './holdings.ts';
import type { Component, Entries, Kind, Task } from './model.ts';
import { isOpen } from './tasks.ts';

export const SECTIONS = ['decisions', 'answers', 'tasks', 'ideas', 'components', 'flows', 'runs'] as const;
export type Section = (typeof SECTIONS)[number];

/** Each part narrows the entries that have such a field. */
export interface Filter {
  /** All of them. */
  labels?: string[];
  /** All of its words. */
  search?: string;
  /** Any of them. For tasks, `open` is the default, and `all` leaves out only ideas. */
  statuses?: string[];
  priorities?: string[];
}

/** What a search reads. Were the author among them, "code" would find all that Claude Code wrote. */
const WORDED = 'id title name notes summary question context options answer labels paths'.split(' ');

export const isAmong = (wanted: string[] = [], value: string) => !wanted.length || wanted.includes(value);

function matching<Found extends Entries[Kind]>(items: Found[], { labels = [], search }: Filter): Found[] {
  const words = search?.toLowerCase().split(' ') ?? [];
  return items.filter((item) => {
    const text = search
      ? WORDED.flatMap((field) => Reflect.get(item, field) ?? [])
          .join('\n')
          .toLowerCase()
      : '';
    const hasLabels = !('labels' in item) || labels.every((label) => item.labels.includes(label));
    return hasLabels && words.every((word) => text.includes(word));
  });
}

function hasStatus(task: Task, wanted: string): boolean {
  if (wanted !== 'open' && wanted !== 'all') return task.status === wanted;
  return task.status !== 'idea' && (wanted === 'all' || isOpen(task));
}

type Source = Pick<Holdings, 'all'>;

function tasks(held: Source, filter: Filter = {}): Task[] {
  const statuses = filter.statuses?.length ? filter.statuses : ['open'];
  return matching(held.all('task'), filter)
    .filter((task) => statuses.some((wanted) => hasStatus(task, wanted)) && isAmong(filter.priorities, task.priority))
    .sort((a, b) => a.priority.localeCompare(b.priority));
}

const rank = ({ status }: Component) => Number(status !== 'exists');

/** Every list of the deck, whether the brief, a tool, a command or the chat shows it. */
export const list = {
  decisions: (held: Source, filter: Filter = {}) => matching(held.all('decision'), filter).filter(isWaiting),
  answers: (held: Source, filter: Filter = {}) =>
    matching(held.all('decision'), filter).filter((decision) => !isWaiting(decision)),
  tasks,
  ideas: (held: Source, filter: Filter = {}) => tasks(held, { ...filter, statuses: ['idea'] }),
  components: (held: Source, filter: Filter = {}) =>
    matching(held.all('component'), filter)
      .filter(({ status }) => isAmong(filter.statuses, status))
      .sort((a, b) => rank(a) - rank(b) || a.id.localeCompare(b.id)),
  flows: (held: Source, filter: Filter = {}) => matching(held.all('flow'), filter),
  runs: (held: Source, filter: Filter = {}) => matching(held.all('run'), filter),
} satisfies Record<Section, unknown>;
