import { LEVELS } from '../../../../shared/deck/model.ts';
import type { MapNode } from '../../../../shared/deck/view.ts';

export type Level = MapNode['level'];

export interface Link {
  from: string;
  to: string;
  /** Those of every edge that was lifted to it. */
  labels: string[];
  /** True while every one of those edges has a planned end. */
  planned: boolean;
}

/** A node's `parent` is its nearest ancestor in the graph. One with children is drawn as a frame around them. */
export interface Graph {
  nodes: MapNode[];
  links: Link[];
}

export const linkKey = ({ from, to }: Pick<Link, 'from' | 'to'>) => JSON.stringify([from, to]);

/** Gives a node's id, then those of its ancestors. */
export function lineages(nodes: Pick<MapNode, 'id' | 'parent'>[]): (id: string | null) => string[] {
  const parents = new Map(nodes.map(({ id, parent }) => [id, parent]));
  return (start) => {
    const line: string[] = [];
    for (let id = start; id !== null && parents.has(id) && !line.includes(id); id = parents.get(id) ?? null) {
      line.push(id);
    }
    return line;
  };
}

/** An edge of a node that is not shown is lifted to its nearest ancestor that is. */
export function graphOf(all: MapNode[], isShown: (node: MapNode) => boolean): Graph {
  const lineageOf = lineages(all);
  const shown = new Set(all.filter(isShown).map(({ id }) => id));
  const planned = new Set(all.filter(({ status }) => status === 'planned').map(({ id }) => id));
  const lift = (id: string | null) => lineageOf(id).find((each) => shown.has(each));

  const links = new Map<string, Link>();
  for (const { id, uses } of all) {
    for (const edge of uses) {
      const [from, to] = [lift(id), lift(edge.to)];
      if (!from || !to || lineageOf(from).includes(to) || lineageOf(to).includes(from)) continue;
      const link = links.get(linkKey({ from, to })) ?? { from, to, labels: [], planned: true };
      if (edge.label && !link.labels.includes(edge.label)) link.labels.push(edge.label);
      link.planned &&= planned.has(id) || planned.has(edge.to);
      links.set(linkKey(link), link);
    }
  }
  const nodes = all.filter(isShown).map((node) => ({ ...node, parent: lift(node.parent) ?? null }));
  return { nodes, links: [...links.values()] };
}

/** Today leaves out what is only planned, unless something inside it exists. */
export function mapAt(all: MapNode[], level: Level, show: 'vision' | 'today'): Graph {
  const lineageOf = lineages(all);
  const real = new Set(all.flatMap(({ id, status }) => (status === 'planned' ? [] : lineageOf(id))));
  const nodes = show === 'vision' ? all : all.filter(({ id }) => real.has(id));
  return graphOf(nodes, (node) => LEVELS.indexOf(node.level) <= LEVELS.indexOf(level));
}

/** Too many to take in at once. */
export const isCrowded = (nodes: unknown[]) => nodes.length > 24;

/** A node with what it holds, whatever those are linked to, and the frames around them all. */
export function surroundings({ nodes, links: all }: Graph, centre: string): Graph {
  const lineageOf = lineages(nodes);
  const inside = new Set(nodes.map(({ id }) => id).filter((id) => lineageOf(id).includes(centre)));
  const links = all.filter(({ from, to }) => inside.has(from) || inside.has(to));
  const kept = new Set([...inside, ...links.flatMap(({ from, to }) => [from, to])].flatMap(lineageOf));
  return { nodes: nodes.filter(({ id }) => kept.has(id)), links };
}
