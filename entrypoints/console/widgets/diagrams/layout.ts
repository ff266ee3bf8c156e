import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from '@dagrejs/dagre';
import { isCrowded, lineages, linkKey } from './graph.ts';

export interface Point {
  x: number;
  y: number;
}

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** All of a graph that decides where things go. */
export interface Shape {
  nodes: { id: string; parent: string | null }[];
  links: { from: string; to: string; caption: string }[];
}

export interface Layout {
  width: number;
  height: number;
  boxes: Map<string, Box>;
  /** By `linkKey`. */
  routes: Map<string, { points: Point[]; caption: Point }>;
}

const NODE = { width: 164, height: 52 };
const CAPTION = { letter: 6.2, height: 16 };

const isInside = ({ x, y }: Point, { left, top, width, height }: Box) =>
  x >= left && x <= left + width && y >= top && y <= top + height;

/** Starts a route where it first leaves a frame. */
function leaving(points: Point[], frame: Box): Point[] {
  const out = points.findIndex((point) => !isInside(point, frame));
  const [inner, outer] = [points[out - 1], points[out]];
  if (!inner || !outer) return points;
  const reach = (from: number, to: number, start: number, size: number) =>
    to === from ? 1 : ((to > from ? start + size : start) - from) / (to - from);
  const share = Math.min(
    reach(inner.x, outer.x, frame.left, frame.width),
    reach(inner.y, outer.y, frame.top, frame.height),
  );
  return [{ x: inner.x + (outer.x - inner.x) * share, y: inner.y + (outer.y - inner.y) * share }, ...points.slice(out)];
}

export function layOut({ nodes, links }: Shape): Layout {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ compound: true, multigraph: true });
  // Boxes are wide, so many of one rank fit better in a column than in a row.
  const rankdir = isCrowded(nodes) ? 'LR' : 'TB';
  graph.setGraph({ rankdir, nodesep: 32, edgesep: 16, ranksep: 56, marginx: 20, marginy: 20 });
  // dagre keeps nodes in plain objects, where an id such as "constructor" is taken.
  const name = (id: string) => `#${id}`;
  for (const { id } of nodes) graph.setNode(name(id), { ...NODE });
  for (const { id, parent } of nodes) if (parent) graph.setParent(name(id), name(parent));

  // dagre cannot end an edge on a frame, so the edge goes to a box inside it and is cut at the frame.
  const frames = new Set(nodes.map(({ parent }) => parent));
  const lineageOf = lineages(nodes);
  const boxIn = (id: string) => nodes.find((node) => !frames.has(node.id) && lineageOf(node.id).includes(id))?.id ?? id;
  const edges = links.map((link) => {
    const size = link.caption ? { width: link.caption.length * CAPTION.letter, height: CAPTION.height } : {};
    const label: EdgeLabel = { ...size, labelpos: 'c' };
    graph.setEdge(name(boxIn(link.from)), name(boxIn(link.to)), label, linkKey(link));
    return { link, label };
  });
  layout(graph);

  function boxOf(id: string): Box {
    const { x = 0, y = 0, width, height } = graph.node(name(id));
    return { left: x - width / 2, top: y - height / 2, width, height };
  }
  const routes = edges.map(({ link, label: { points = [], x = 0, y = 0 } }) => {
    const cut = (route: Point[], end: string) => (frames.has(end) ? leaving(route, boxOf(end)) : route).toReversed();
    return [linkKey(link), { points: cut(cut(points, link.from), link.to), caption: { x, y } }] as const;
  });
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, boxes: new Map(nodes.map(({ id }) => [id, boxOf(id)])), routes: new Map(routes) };
}
