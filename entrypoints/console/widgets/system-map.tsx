import { useState } from 'preact/hooks';
import { LEVELS } from '../../../shared/deck/model.ts';
import type { MapNode } from '../../../shared/deck/view.ts';
import { visible } from '../../../shared/text.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { sentenceCase } from '../../../shared/ui/format.ts';
import { Select } from '../../../shared/ui/select.tsx';
import { Facts } from '../parts/facts.tsx';
import { Fold } from '../parts/fold.tsx';
import { Segments } from '../parts/segments.tsx';
import { Diagram, standingOf } from './diagrams/diagram.tsx';
import { type Graph, isCrowded, type Level, mapAt, surroundings } from './diagrams/graph.ts';
import { Grid } from './grid.tsx';
import { WidgetCard, type WidgetOf } from './widget-card.tsx';

/** "API (calls), Queue": the nodes at the other ends of the links whose `near` end is this one. */
function neighbours({ nodes, links }: Graph, id: string, near: 'from' | 'to'): string {
  const named = links
    .filter((link) => link[near] === id)
    .map(({ from, to, labels }) => {
      const other = nodes.find((node) => node.id === (near === 'from' ? to : from));
      return labels.length ? `${other?.name} (${labels.join(', ')})` : other?.name;
    });
  return named.join(', ');
}

function Detail({ graph, node }: { graph: Graph; node: MapNode }) {
  return (
    <Facts
      of={{
        About: visible(node.summary),
        [node.status === 'exists' ? 'Files' : 'Status']: standingOf(node),
        Uses: visible(neighbours(graph, node.id, 'from')),
        'Used by': visible(neighbours(graph, node.id, 'to')),
      }}
    />
  );
}

function Listing({ title, graph }: { title: string; graph: Graph }) {
  const counts = ['Source files', 'Test files'].map((name) => ({ title: name, unit: 'count' as const }));
  const columns = [{ title: 'Name' }, { title: 'Status' }, ...counts, { title: 'Uses' }];
  const rows = graph.nodes.map(({ id, name, status, files }) => ({
    id,
    cells: [name, status, files?.source ?? '', files?.tests ?? '', neighbours(graph, id, 'from')],
  }));
  return <Grid label={title} columns={columns} rows={rows} />;
}

export function SystemMap({ title, nodes, show: opening }: WidgetOf<'map'>) {
  const levels = LEVELS.filter((level) => nodes.some((node) => node.level === level));
  const [pickedLevel, setLevel] = useState<Level>();
  const level = pickedLevel ?? (levels.includes('container') ? 'container' : (levels.at(-1) ?? 'context'));
  const [show, setShow] = useState(opening);
  const [pickedId, pick] = useState('');
  const graph = mapAt(nodes, level, show);
  const picked = graph.nodes.find(({ id }) => id === pickedId);

  const drawn = picked && isCrowded(graph.nodes) ? surroundings(graph, picked.id) : graph;

  const toggles = (
    <div class="row wrap">
      <Segments label="Level" value={level} options={levels.map((one) => [one, sentenceCase(one)])} onPick={setLevel} />
      <Segments
        label="Show"
        value={show}
        options={[
          ['vision', 'Vision'],
          ['today', 'Today'],
        ]}
        onPick={setShow}
      />
    </div>
  );
  if (!graph.nodes.length) {
    return (
      <WidgetCard title={title} aside={nodes.length > 0 && toggles}>
        <p class="widget-empty">
          {nodes.length
            ? 'Nothing here exists yet. Vision shows the plan.'
            : 'No components yet. Ask an agent to map them.'}
        </p>
      </WidgetCard>
    );
  }
  return (
    <WidgetCard title={title} aside={toggles}>
      <Diagram
        label={`Drawing of ${visible(title)}`}
        graph={drawn}
        marked={picked ? [picked.id] : []}
        isLit={({ from, to }) => from === picked?.id || to === picked?.id}
        onPick={(id) => pick(id === pickedId ? '' : id)}
      />
      <div class="map-detail">
        <div class="row wrap">
          <Select label="Find on the map" value={picked?.id ?? ''} onPick={({ value }) => pick(value)}>
            <option value="">Find on the map</option>
            {graph.nodes
              .toSorted((a, b) => a.name.localeCompare(b.name))
              .map(({ id, name }) => (
                <option key={id} value={id}>
                  {visible(name)}
                </option>
              ))}
          </Select>
          {drawn !== graph && <Button onPress={() => pick('')}>Show the whole map</Button>}
        </div>
        {picked && <Detail graph={graph} node={picked} />}
      </div>
      <Fold summary="Numbers" class="numbers">
        <Listing title={title} graph={graph} />
      </Fold>
    </WidgetCard>
  );
}
