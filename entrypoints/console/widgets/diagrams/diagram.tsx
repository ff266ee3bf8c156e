import { useId } from 'preact/hooks';
import { amountText } from '../../../../shared/amount.ts';
import type { MapNode } from '../../../../shared/deck/view.ts';
import { visible } from '../../../../shared/text.ts';
import './diagram.css';
import { type Graph, isCrowded, type Link, linkKey } from './graph.ts';
import type { Box, Point } from './layout.ts';
import { captionOf, useLayout } from './use-layout.ts';
import { Viewport } from './viewport.tsx';

interface Props {
  label: string;
  graph: Graph;
  /** These stand out, and the view moves to them. */
  marked: string[];
  isLit(link: Link): boolean;
  /** Runs along a link, from its far end if `backwards`. A new `beat` starts it again. */
  pulse?: { link: Link; backwards: boolean; beat: string };
  onPick?(id: string): void;
}

export function standingOf({ status, files }: MapNode): string {
  if (status !== 'exists') return status === 'planned' ? 'Planned' : 'External';
  if (!files) return 'Exists';
  return `${amountText(files.source, 'count')} source · ${amountText(files.tests, 'count')} test`;
}

/** Straight at both ends, and rounded through the points between. */
function pathThrough(points: Point[]): string {
  const steps = points.map(({ x, y }, place) => {
    const next = points[place + 1];
    if (place === 0 || !next) return `${place ? 'L' : 'M'}${x} ${y}`;
    return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return steps.join('');
}

function around(boxes: Box[]): Box | undefined {
  if (!boxes.length) return undefined;
  const [left, top] = [Math.min(...boxes.map((box) => box.left)), Math.min(...boxes.map((box) => box.top))];
  const width = Math.max(...boxes.map((box) => box.left + box.width)) - left;
  return { left, top, width, height: Math.max(...boxes.map((box) => box.top + box.height)) - top };
}

export function Diagram({ label, graph: wanted, marked, isLit, pulse, onPick }: Props) {
  const arrow = useId();
  const { graph, layout, failed } = useLayout(wanted);
  if (!layout) {
    return (
      <p class="widget-empty" role="status">
        {failed ? 'It could not be laid out. The list below has all of it.' : 'Laying it out…'}
      </p>
    );
  }
  const { width, height, boxes, routes } = layout;
  const frames = new Set(graph.nodes.map(({ parent }) => parent));
  const pulsed = pulse && routes.get(linkKey(pulse.link))?.points;

  function drawNode(node: MapNode) {
    const { left, top, width, height } = boxes.get(node.id) ?? {};
    const Tag = onPick ? 'button' : 'div';
    return (
      <div
        key={node.id}
        class={frames.has(node.id) ? 'node frame' : 'node'}
        data-level={node.level}
        data-status={node.status}
        data-marked={marked.includes(node.id)}
        style={{ left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` }}
      >
        {/* A hundred stops would trap the Tab key, so the keyboard picks from a list instead. */}
        <Tag tabIndex={onPick && -1} title={visible(node.summary || node.name)} onClick={() => onPick?.(node.id)}>
          <strong class="truncate">{visible(node.name)}</strong>
          <small class="truncate">{standingOf(node)}</small>
        </Tag>
      </div>
    );
  }

  function drawLink(link: Link) {
    const route = routes.get(linkKey(link));
    const lit = isLit(link);
    return (
      <g key={linkKey(link)} class="link" data-lit={lit} data-planned={link.planned}>
        <path d={pathThrough(route?.points ?? [])} marker-end={`url(#${arrow}-${lit})`} />
        <text {...route?.caption}>{captionOf(link, graph)}</text>
      </g>
    );
  }

  return (
    // A zoom that suited a crowded map does not suit a small one.
    <Viewport
      key={isCrowded(graph.nodes)}
      label={label}
      width={width}
      height={height}
      spot={around(marked.flatMap((id) => boxes.get(id) ?? []))}
    >
      <div class="diagram" data-focused={marked.length > 0}>
        {graph.nodes.map(drawNode)}
        <svg width={width} height={height} aria-hidden="true">
          {[true, false].map((lit) => (
            <marker
              id={`${arrow}-${lit}`}
              data-lit={lit}
              markerUnits="userSpaceOnUse"
              markerWidth={8}
              markerHeight={8}
              refX={7}
              refY={4}
              orient="auto"
            >
              <path d="M0 0.5L8 4L0 7.5z" />
            </marker>
          ))}
          {graph.links.map(drawLink)}
          {pulsed && (
            <circle
              key={pulse.beat}
              class="pulse"
              r={5}
              style={{ offsetPath: `path("${pathThrough(pulsed)}")`, '--way': pulse.backwards ? 'reverse' : 'normal' }}
            />
          )}
        </svg>
      </div>
    </Viewport>
  );
}
