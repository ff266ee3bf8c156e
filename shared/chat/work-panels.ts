import type { Decision, Run, Task } from '../deck/model.ts';
import type { Tone, Widget } from '../deck/view.ts';
import { counted, type Facts, listOf, mentions, type Panel } from './panel.ts';
import type { Query } from './query.ts';

const OPEN = ['todo', 'doing', 'blocked'];
const PRIORITY_TONES: Record<Task['priority'], Tone> = { P0: 'bad', P1: 'warning', P2: 'neutral', P3: 'neutral' };
const OUTCOME_TONES: Record<Run['outcome'], Tone> = { done: 'good', partial: 'warning', failed: 'bad' };

const hasLabels = (own: string[], { labels }: Query) => labels.every((label) => own.includes(label));
const byPriority = (tasks: Task[]) => tasks.toSorted((a, b) => a.priority.localeCompare(b.priority));

export const openTasks = (facts: Facts) =>
  byPriority(facts.entries('task').filter(({ status }) => OPEN.includes(status)));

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
  const statuses = (query.statuses.length ? query.statuses : ['open']).flatMap((status) =>
    status === 'open' ? OPEN : status === 'all' ? [...OPEN, 'done', 'dropped'] : status,
  );
  const tasks = byPriority(facts.entries('task')).filter(
    ({ status, priority, labels, title, notes }) =>
      statuses.includes(status) &&
      (!query.priorities.length || query.priorities.includes(priority)) &&
      hasLabels(labels, query) &&
      mentions(query.search, title, notes),
  );
  const title = query.statuses.length ? 'Tasks' : 'Open tasks';
  const bars = query.by && tasks.length ? [taskBars(tasks, query.by)] : [];
  const message = `${counted(tasks.length, query.statuses.length ? 'task' : 'open task')}.`;
  return { title, message, widgets: [...bars, taskTable(title, tasks, facts)] };
}

export function ideasPanel(query: Query, facts: Facts): Panel {
  const ideas = facts
    .entries('task')
    .filter(
      ({ status, labels, title, notes }) =>
        status === 'idea' && hasLabels(labels, query) && mentions(query.search, title, notes),
    );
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

export const openDecisions = (facts: Facts) => facts.entries('decision').filter(({ answer }) => answer === null);

export function waitingTable(decisions: Decision[], facts: Facts): Widget {
  return listOf(decisions, facts, {
    ...{ title: 'Waiting for your decision', empty: 'Nothing waits for you.' },
    columns: ['Question', 'Context', { title: 'Asked', unit: 'time' }, 'Id'],
    row: ({ question, context, updated_at, id, options }) => ({
      cells: [question, context, updated_at, id],
      replies: options.map((option) => ({ label: option, say: `answer ${id} ${option}` })),
    }),
  });
}

export function decisionsPanel({ statuses, search }: Query, facts: Facts): Panel {
  const all = facts.entries('decision').filter(({ question, answer }) => mentions(search, question, answer ?? ''));
  const waiting = all.filter(({ answer }) => answer === null);
  const answered = listOf(
    all.filter(({ answer }) => answer !== null),
    facts,
    {
      ...{ title: 'Decided', empty: 'None yet.' },
      columns: ['Question', 'Answer', { title: 'Decided', unit: 'time' }],
      row: ({ question, answer, updated_at }) => ({ cells: [question, answer, updated_at] }),
    },
  );
  const wants = (status: string) => !statuses.length || statuses.includes(status);
  return {
    title: 'Decisions',
    message: `${counted(waiting.length, 'open decision')}.${waiting.length ? ' Reply with "answer ID your words".' : ''}`,
    widgets: [...(wants('open') ? [waitingTable(waiting, facts)] : []), ...(wants('answered') ? [answered] : [])],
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
  const runs = facts
    .entries('run')
    .filter(
      ({ labels, summary, updated_at }) =>
        hasLabels(labels, query) && mentions(query.search, summary) && isInPeriod(updated_at),
    );
  return { title: 'Runs', message: `${counted(runs.length, 'run')}.`, widgets: [runTable('Runs', runs, facts)] };
}
