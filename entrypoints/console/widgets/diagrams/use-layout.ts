import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { label, visible } from '../../../../shared/text.ts';
import type { Graph, Link } from './graph.ts';
import type { Layout, Shape } from './layout.ts';

/** With more links than this, their captions would bury the map. */
const CAPTIONED_LINKS = 24;

export function captionOf({ labels: [first = '', ...others] }: Link, { links }: Graph): string {
  if (links.length > CAPTIONED_LINKS) return '';
  return visible(label(first, 24)) + (others.length ? ` +${others.length}` : '');
}

/**
 * Lays a graph out in a worker, as a large one would hold up the page. It runs again only when the shape changes,
 * and until it is done the last graph stays on show.
 */
export function useLayout(graph: Graph): { graph: Graph; layout?: Layout; failed: boolean } {
  const shape: Shape = {
    nodes: graph.nodes.map(({ id, parent }) => ({ id, parent })),
    links: graph.links.map((link) => ({ from: link.from, to: link.to, caption: captionOf(link, graph) })),
  };
  const key = JSON.stringify(shape);
  const [done, setDone] = useState<{ key: string; layout?: Layout }>();
  useLayoutEffect(() => {
    const worker = new Worker(new URL('./layout-worker.ts', import.meta.url), { type: 'module' });
    function finish(layout?: Layout) {
      worker.terminate();
      setDone({ key, layout });
    }
    worker.onmessage = ({ data }: MessageEvent<Layout>) => finish(data);
    worker.onerror = () => finish();
    worker.postMessage(shape);
    return () => worker.terminate();
  }, [key]);

  const shown = useRef(graph);
  if (done?.key === key) shown.current = graph;
  return { graph: shown.current, layout: done?.layout, failed: done?.key === key && !done.layout };
}
