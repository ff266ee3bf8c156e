import type { Action } from '../approvals/action.ts';
import type { CostQuery, CostReport } from '../costs/report.ts';
import type { Holdings } from '../deck/holdings.ts';
import type { Project } from '../deck/model.ts';
import type { Column, Row, Widget } from '../deck/view.ts';
import type { JournalEvent } from '../events.ts';
import type { SessionView } from '../sessions/view.ts';

const MOST_ROWS = 200;

/** What a panel may read. It is already narrowed to the query's projects, and to what the caller may see. */
export interface Facts extends Pick<Holdings, 'all'> {
  projects: Project[];
  /** Like sessions, these belong to no project. */
  approvals(): Pick<Action, 'id' | 'title' | 'tier' | 'proposer' | 'created_at'>[];
  stoppedSessions(): SessionView[];
  costs(query: Omit<CostQuery, 'project' | 'time_zone'>): Promise<CostReport>;
  actions(): { name: string; usage: string; description: string; tier: number }[];
  finishedActions(): JournalEvent[];
  /** The day on which an ISO time falls, in the person's zone. */
  dayOf(time: string): string;
}

/** The answer to one query. The relay writes all of it, from its own records. */
export interface Panel {
  title: string;
  message: string;
  widgets: Widget[];
}

export const counted = (count: number, noun: string) => `${count || 'No'} ${noun}${count === 1 ? '' : 's'}`;

interface Listing<Item> {
  title: string;
  columns: (string | Column)[];
  row(item: Item): Omit<Row, 'id'>;
  empty: string;
  most?: number;
}

/** With several projects in view, each row says whose it is. */
export function listOf<Item extends { id: string; project: string }>(
  items: Item[],
  { projects }: Facts,
  { title, columns, row, empty, most = MOST_ROWS }: Listing<Item>,
): Widget {
  const isMixed = projects.length > 1;
  return {
    ...{ kind: 'table', title, empty, total: items.length },
    columns: [...columns, ...(isMixed ? ['Project'] : [])].map((one) =>
      typeof one === 'string' ? { title: one } : one,
    ),
    rows: items.slice(0, most).map((item) => {
      const { cells, ...rest } = row(item);
      return { ...rest, id: `${item.project}/${item.id}`, cells: isMixed ? [...cells, item.project] : cells };
    }),
  };
}
