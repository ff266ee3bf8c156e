import type { Decision, Run, Task } from '../deck/model.ts';
import { isAmong, list } from '../deck/sections.ts';
import type { Tone, Widget } from '../deck/view.ts';
import { counted, type Facts, listOf, type Panel } from './panel.ts';
import type { Query } from './query.ts';

const PRIORITY_TONES: Record<Task['priority'], Tone> = { P0: 'bad', P1: 'warning', P2: 'neutral', P3: 'neutral' };
const OUTCOME_TONES: Record<Run['outcome'], Tone> = { done: 'good', partial: 'warning', failed: 'bad' };

export function taskTable(title: string, tasks: Task[], facts: Facts, most?: number): Widget {
  return listOf(tasks, facts, {
    ...{ title, most, empty: 'None. Add one here with "task: its title".' },
    columns: ['Priority', 'Task', 'Status', 'Labels', 'Id'],
    row: ({ priority, title, status, labels, id }) => ({
      cells: [priority, title, status, labels.join(' '), id],
      tone: PRIORITY_TONES[priority],
    }),
  });
}

function taskBars(tasks: Task[], by: string): Widget {
  const keysOf = ({ priority, status, project, labels }: Task) =>
    ({ priority: [priority], status: [status], project: [project] })[by] ?? (labels.length ? labels : ['no label']);
  const groups = Map.groupBy(tasks.flatMap(keysOf), (key) => key);
  const points = [...groups].map(([label, members]) => ({ label, values: [members.length] }));
  return { kind: 'bars', title: `Tasks by ${by}`, unit: 'count', series: ['Tasks'], points };
}

export function tasksPanel(query: Query, facts: Facts): Panel {
  const tasks = list.tasks(facts, query);
  const title = query.statuses.length ? 'Tasks' : 'Open tasks';
  const bars = query.by && tasks.length ? [taskBars(tasks, query.by)] : [];
  const message = `${counted(tasks.length, query.statuses.length ? 'task' : 'open task')}.`;
  return { title, message, widgets: [...bars, taskTable(title, tasks, facts)] };
}

export function ideasPanel(query: Query, facts: Facts): Panel {
  const ideas = list.ideas(facts, query);
  const table = listOf(ideas, facts, {
    ...{ title: 'Ideas', empty: 'None. Add one here with "idea: its title".' },
    columns: ['Idea', 'Notes', 'Labels', 'Id'],
    row: ({ title, notes, labels, id }) => ({
      cells: [title, notes, labels.join(' '), id],
      replies: [{ label: 'Make it a task', say: `todo ${id}` }],
    }),
  });
  return { title: 'Ideas', message: `${counted(ideas.length, 'idea')}.`, widgets: [table] };
}

export function waitingTable(decisions: Decision[], facts: Facts): Widget {
  return listOf(decisions, facts, {
    ...{ title: 'Waiting for your decision', empty: 'None.' },
    columns: ['Question', 'Context', { title: 'Asked', unit: 'time' }, 'Id'],
    row: ({ question, context, updated_at, id, options }) => ({
      cells: [question, context, updated_at, id],
      replies: options.map((option) => ({ label: option, say: `answer ${id} ${option}` })),
    }),
  });
}

export function decisionsPanel(query: Query, facts: Facts): Panel {
  const [waiting, answered] = [list.decisions(facts, query), list.answers(facts, query)];
  const parts = [
    {
      status: 'open',
      message: `${counted(waiting.length, 'open decision')}.${waiting.length ? ' Reply with "answer ID your words".' : ''}`,
      table: waitingTable(waiting, facts),
    },
    {
      status: 'answered',
      message: `${counted(answered.length, 'answered decision')}.`,
      table: listOf(answered, facts, {
        ...{ title: 'Decided', empty: 'None yet.' },
        columns: ['Question', 'Answer', { title: 'Decided', unit: 'time' }],
        row: ({ question, answer, updated_at }) => ({ cells: [question, answer, updated_at] }),
      }),
    },
  ].filter(({ status }) => isAmong(query.statuses, status));
  return {
    title: 'Decisions',
    message: parts.map(({ message }) => message).join(' '),
    widgets: parts.map(({ table }) => table),
  };
}

export function runTable(title: string, runs: Run[], facts: Facts, most?: number): Widget {
  return listOf(runs, facts, {
    ...{ title, most, empty: 'None. An agent reports its runs once you have run "bridgedeck connect" for it.' },
    columns: ['Outcome', 'Summary', 'By', 'Labels', { title: 'When', unit: 'time' }],
    row: ({ outcome, summary, author, labels, updated_at }) => ({
      cells: [outcome, summary, author, labels.join(' '), updated_at],
      tone: OUTCOME_TONES[outcome],
    }),
  });
}

export function runsPanel(query: Query, facts: Facts): Panel {
  const { from, to } = query.period ?? {};
  const isInPeriod = (time: string) => !from || !to || (facts.dayOf(time) >= from && facts.dayOf(time) <= to);
  const runs = list.runs(facts, query).filter(({ updated_at }) => isInPeriod(updated_at));
  return { title: 'Runs', message: `${counted(runs.length, 'run')}.`, widgets: [runTable('Runs', runs, facts)] };
}
