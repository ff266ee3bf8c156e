import { amountText } from '../amount.ts';
import { costQuery } from '../costs/report.ts';
import { list } from '../deck/sections.ts';
import type { Stat, Widget } from '../deck/view.ts';
import { iso } from '../time.ts';
import { amountStats, capStats, costWidgets } from './cost-widgets.ts';
import { inboxPanel } from './inbox-panel.ts';
import { counted, type Facts, type Panel } from './panel.ts';
import type { Query, SubjectName } from './query.ts';
import { builtOf, componentsPanel, flowsPanel, mapPanel } from './system-panels.ts';
import { decisionsPanel, ideasPanel, runsPanel, runTable, tasksPanel, taskTable } from './work-panels.ts';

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
  const about = [...labels, model ?? ''].join(' ').trim();
  const title = `Costs${about && ` of ${about}`}, ${name}`;
  // A misspelt label or half a model's name must not read as a cost of zero.
  const isUnmatched = !report.rows.length && about;
  const figures = isUnmatched
    ? 'the ledger has nothing under that name. "costs by label" and "costs by model" list its names'
    : amounts.join(', ');
  return { title, message: `${title}: ${figures}.${unpriced}`, widgets: costWidgets(report) };
}

const waitingStat = (value: number): Stat => ({
  label: 'Waiting for you',
  value,
  unit: 'count',
  tone: value ? 'warning' : 'neutral',
});

async function overviewPanel(_: Query, facts: Facts): Promise<Panel> {
  const [waiting, tasks, { existing, own }] = [inboxPanel(facts), list.tasks(facts), builtOf(facts)];
  const urgent = tasks.filter(({ priority }) => priority === 'P0').length;
  const report = await facts.costs(costQuery.parse({ ...monthSoFar(facts), by: 'month' }));
  const stats: Widget = {
    kind: 'stats',
    title: 'Now',
    stats: [
      waitingStat(waiting.count),
      { label: 'Open tasks', value: tasks.length, unit: 'count', note: `${urgent} at P0` },
      { label: 'Components built', value: existing, unit: 'count', note: `Of ${own}` },
      ...amountStats(report).map((stat) => ({ ...stat, note: 'This month' })),
      ...capStats(report),
    ],
  };
  return {
    title: 'Overview',
    message: `${waiting.message} ${counted(tasks.length, 'open task')}.`,
    widgets: [
      stats,
      ...waiting.widgets,
      taskTable('Next tasks', tasks, facts, GLANCE),
      runTable('Latest runs', facts.all('run'), facts, GLANCE),
    ],
  };
}

function waitingPanel(_: Query, facts: Facts): Panel {
  const { count, widgets, ...words } = inboxPanel(facts);
  return { ...words, widgets: count ? widgets : [{ kind: 'stats', title: 'Now', stats: [waitingStat(count)] }] };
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
  inbox: waitingPanel,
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
