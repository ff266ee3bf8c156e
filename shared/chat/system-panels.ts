import type { Component } from '../deck/model.ts';
import { list } from '../deck/sections.ts';
import type { MapNode, Tone, Widget } from '../deck/view.ts';
import { counted, type Facts, listOf, type Panel } from './panel.ts';
import type { Query } from './query.ts';

const MOST_FLOWS = 12;
const STATUS_TONES: Record<Component['status'], Tone> = { exists: 'good', planned: 'warning', external: 'neutral' };

function nodesOf(facts: Facts, owner: string): MapNode[] {
  return facts
    .all('component')
    .filter(({ project }) => project === owner)
    .map(({ id, name, summary, level, parent, status, files, uses }) => ({
      id,
      name,
      summary,
      level,
      parent,
      status,
      files,
      uses,
    }))
    .sort((a, b) => a.id.localeCompare(b.id));
}

export function builtOf(facts: Facts): { existing: number; own: number } {
  const own = facts.all('component').filter(({ status }) => status !== 'external');
  return { existing: own.filter(({ status }) => status === 'exists').length, own: own.length };
}

function howMuchExists(facts: Facts): string {
  const { existing, own } = builtOf(facts);
  return own ? `Built: ${existing} of ${counted(own, 'component')}.` : 'No component has been described yet.';
}

export function componentsPanel(query: Query, facts: Facts): Panel {
  const components = list.components(facts, query);
  const table = listOf(components, facts, {
    ...{ title: 'Components', empty: 'None. Ask an agent to describe the system with bridge_component.' },
    columns: [
      'Status',
      'Component',
      'Level',
      { title: 'Source files', unit: 'count' },
      { title: 'Test files', unit: 'count' },
      'Paths',
    ],
    row: ({ status, name, level, files, paths }) => ({
      cells: [status, name, level, files?.source ?? '', files?.tests ?? '', paths.join(' ')],
      tone: STATUS_TONES[status],
    }),
  });
  return { title: 'Components', message: howMuchExists(facts), widgets: [table] };
}

export function mapPanel(query: Query, facts: Facts): Panel {
  const show = query.statuses.includes('today') ? 'today' : 'vision';
  const maps = facts.projects.flatMap(({ id, name }): Widget[] => {
    const nodes = nodesOf(facts, id);
    return nodes.length ? [{ kind: 'map', title: name, nodes, show }] : [];
  });
  const widgets = maps.length ? maps : componentsPanel(query, facts).widgets;
  return { title: 'System map', message: howMuchExists(facts), widgets };
}

export function flowsPanel(query: Query, facts: Facts): Panel {
  const flows = list.flows(facts, query);
  const players = flows
    .slice(0, MOST_FLOWS)
    .map(({ name, project, steps }): Widget => ({ kind: 'flow', title: name, nodes: nodesOf(facts, project), steps }));
  const rest = listOf(flows.slice(MOST_FLOWS), facts, {
    ...{
      title: flows.length ? 'More flows' : 'Flows',
      empty: 'None. Ask an agent to describe one with bridge_component.',
    },
    columns: ['Flow'],
    row: ({ name, id, project }) => ({
      cells: [name],
      replies: [{ label: 'Play', say: `flows "${id}" project:${project}` }],
    }),
  });
  const isWhole = flows.length > 0 && flows.length <= MOST_FLOWS;
  return {
    title: 'Flows',
    message: `${counted(flows.length, 'flow')}.`,
    widgets: isWhole ? players : [...players, rest],
  };
}
