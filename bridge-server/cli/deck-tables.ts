import type { Component, Decision, Flow, Run, Task } from '../../shared/deck/model.ts';
import type { Section } from '../../shared/deck/sections.ts';
import { relative } from '../../shared/time.ts';
import { table } from './output.ts';

/** A whole entry, or its short form in the brief. */
export type Shown = Partial<
  Pick<Task, 'id' | 'title' | 'priority' | 'labels' | 'updated_at'> &
    Pick<Decision, 'question' | 'options' | 'answer'> &
    Pick<Run, 'outcome' | 'summary'> &
    Pick<Component, 'name' | 'files'> &
    Pick<Flow, 'steps'> & { status: string; paths: string | string[] }
>;

const CELLS = {
  ID: ({ id }) => id,
  PRIORITY: ({ priority }) => priority,
  STATUS: ({ status }) => status,
  TITLE: ({ title }) => title,
  LABELS: ({ labels }) => labels?.join(', '),
  QUESTION: ({ question }) => question,
  OPTIONS: ({ options }) => options?.join(' | '),
  ANSWER: ({ answer }) => answer ?? undefined,
  NAME: ({ name }) => name,
  SOURCE: ({ files }) => files?.source.toString(),
  TESTS: ({ files }) => files?.tests.toString(),
  PATHS: ({ paths = [] }) => [paths].flat().join(', '),
  STEPS: ({ steps }) => steps?.map(({ from, to }) => `${from} -> ${to}`).join(', '),
  WHEN: ({ updated_at }) => updated_at && relative(updated_at, Date.now()),
  OUTCOME: ({ outcome }) => outcome,
  SUMMARY: ({ summary }) => summary,
} satisfies Record<string, (item: Shown) => string | undefined>;

const COLUMNS: Record<Section, (keyof typeof CELLS)[]> = {
  decisions: ['ID', 'QUESTION', 'OPTIONS'],
  answers: ['ID', 'QUESTION', 'ANSWER'],
  tasks: ['ID', 'PRIORITY', 'STATUS', 'LABELS', 'TITLE'],
  ideas: ['ID', 'LABELS', 'TITLE'],
  components: ['ID', 'NAME', 'STATUS', 'SOURCE', 'TESTS', 'PATHS'],
  flows: ['ID', 'NAME', 'STEPS'],
  runs: ['ID', 'WHEN', 'OUTCOME', 'SUMMARY'],
};

/** A column that would be empty is left out. */
export function sectionTable(section: Section, items: Shown[]): string {
  if (!items.length) return `No ${section}.`;
  const columns = COLUMNS[section].filter((column) => items.some(CELLS[column]));
  return table([columns, ...items.map((item) => columns.map((column) => CELLS[column](item) ?? ''))]);
}
