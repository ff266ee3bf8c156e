import { amountText } from '../amount.ts';
import { costQuery } from '../costs/report.ts';
import type { Widget } from '../deck/view.ts';
import { iso } from '../time.ts';
import { amountStats, capStats, costWidgets } from './cost-widgets.ts';
import { counted, type Facts, type Panel } from './panel.ts';
import type { Query, SubjectName } from './query.ts';
import { builtOf, componentsPanel, flowsPanel, mapPanel } from './system-panels.ts';
import {
  decisionsPanel,
  ideasPanel,
  openDecisions,
  openTasks,
  runsPanel,
  runTable,
  tasksPanel,
  taskTable,
  waitingTable,
} from './work-panels.ts';

const GLANCE = 5;

function monthSoFar(facts: Facts) {
  const to = facts.dayOf(iso(Date.now()));
  return { from: to.replace(/\d\d$/, '01'), to, name: 'this month' };
}

async function costsPanel({ labels, model, by, period: asked }: Query, facts: Facts): Promise<Panel> {
  const { name, from, to } = asked ?? monthSoFar(facts);
  const report = await facts.costs(costQuery.parse({ labels, model, from, to, by: by ?? (from ? 'day' : 'month') }));
  const amounts = amountStats(report).map(({ label, value }) => `${label.toLowerCase()} ${amountText(value, 'usd')}`);
  const unpriced = report.unpriced_models.length
    ? ` Not included, as there is no price: ${report.unpriced_models.join(', ')}.`
    : '';
  const title = `Costs${labels.length ? ` of ${labels.join(' ')}` : ''}, ${name}`;
  return { title, message: `${title}: ${amounts.join(', ')}.${unpriced}`, widgets: costWidgets(report) };
}

async function overviewPanel(_: Query, facts: Facts): Promise<Panel> {
  const [waiting, tasks, { existing, own }] = [openDecisions(facts), openTasks(facts), builtOf(facts)];
  const urgent = tasks.filter(({ priority }) => priority === 'P0').length;
  const report = await facts.costs(costQuery.parse({ ...monthSoFar(facts), by: 'month' }));
  const stats: Widget = {
    kind: 'stats',
    title: 'Now',
    stats: [
      {
        label: 'Decisions waiting',
        value: waiting.length,
        unit: 'count',
        tone: waiting.length ? 'warning' : 'neutral',
      },
      { label: 'Open tasks', value: tasks.length, unit: 'count', note: `${urgent} at P0` },
      { label: 'Components built', value: existing, unit: 'count', note: `Of ${own}` },
      ...amountStats(report).map((stat) => ({ ...stat, note: 'This month' })),
      ...capStats(report),
    ],
  };
  return {
    title: 'Overview',
    message: `${counted(waiting.length, 'open decision')}. ${counted(tasks.length, 'open task')}.`,
    widgets: [
      stats,
      ...(waiting.length ? [waitingTable(waiting, facts)] : []),
      taskTable('Next tasks', tasks, facts, GLANCE),
      runTable('Latest runs', facts.entries('run'), facts, GLANCE),
    ],
  };
}

function actionsPanel(_: Query, facts: Facts): Panel {
  const [declared, finished] = [facts.actions(), facts.finishedActions()];
  const widgets: Widget[] = [
    {
      ...{ kind: 'table', title: 'Declared actions', total: declared.length },
      columns: [{ title: 'Say' }, { title: 'Does' }, { title: 'Approval' }],
      rows: declared.map(({ name, usage, description, tier }) => ({
        id: name,
        cells: [usage, description, tier === 2 ? 'A passkey' : 'Any approver'],
      })),
      empty: 'None. Declare them under "actions" in the config.',
    },
    {
      ...{ kind: 'table', title: 'Latest outcomes', total: finished.length, empty: 'None has run.' },
      columns: [{ title: 'Outcome' }, { title: 'Action' }, { title: 'Output' }, { title: 'When', unit: 'time' }],
      rows: finished.map(({ id, summary, data, at }) => ({
        id: String(id),
        cells: [data?.ok ? 'done' : 'failed', summary, String(data?.output).split('\n').at(-1) ?? '', at],
        tone: data?.ok ? 'good' : 'bad',
      })),
    },
  ];
  return { title: 'Actions', message: `${counted(declared.length, 'declared action')}.`, widgets };
}

function projectsPanel(_: Query, { projects }: Facts): Panel {
  const table: Widget = {
    ...{ kind: 'table', title: 'Projects', total: projects.length },
    columns: ['Project', 'Aliases', 'Labels', 'Directory'].map((title) => ({ title })),
    rows: projects.map(({ id, name, aliases, labels, directory }) => ({
      id,
      cells: [name, aliases.join(', '), labels.join(' '), directory ?? ''],
      replies: [{ label: 'Overview', say: `overview project:${id}` }],
    })),
    empty: 'None. One appears when a connected agent reports from a repository.',
  };
  return { title: 'Projects', message: `${counted(projects.length, 'project')}.`, widgets: [table] };
}

export const PANELS: Record<SubjectName, (query: Query, facts: Facts) => Panel | Promise<Panel>> = {
  overview: overviewPanel,
  tasks: tasksPanel,
  ideas: ideasPanel,
  decisions: decisionsPanel,
  runs: runsPanel,
  components: componentsPanel,
  map: mapPanel,
  flows: flowsPanel,
  costs: costsPanel,
  actions: actionsPanel,
  projects: projectsPanel,
};
