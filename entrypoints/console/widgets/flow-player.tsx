import { ChevronLeft, ChevronRight, Pause, Play } from 'lucide-preact';
import { useEffect, useState } from 'preact/hooks';
import { visible } from '../../../shared/text.ts';
import { SECOND } from '../../../shared/time.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { Diagram } from './diagrams/diagram.tsx';
import { graphOf, linkKey } from './diagrams/graph.ts';
import { WidgetCard, type WidgetOf } from './widget-card.tsx';

const STEP_TIME = 1.8 * SECOND;

/** Draws the part of the map that a flow passes through. */
export function FlowPlayer({ title, nodes, steps }: WidgetOf<'flow'>) {
  const [reached, setReached] = useState(0);
  const [playing, setPlaying] = useState(false);
  const last = steps.length - 1;
  const place = Math.min(reached, last);
  useEffect(() => {
    if (!playing) return;
    const timer = setTimeout(() => (place < last ? setReached(place + 1) : setPlaying(false)), STEP_TIME);
    return () => clearTimeout(timer);
  }, [playing, place]);

  const visited = new Set(steps.flatMap(({ from, to }) => [from, to]));
  const graph = graphOf(nodes, ({ id }) => visited.has(id));
  const nameOf = (id: string) => visible(nodes.find((node) => node.id === id)?.name ?? id);
  const linkOf = (ends: { from: string; to: string }) => graph.links.find((link) => linkKey(link) === linkKey(ends));
  /** An answer travels back along the edge that its request came by. */
  const edgeOf = ({ from, to }: { from: string; to: string }) => linkOf({ from, to }) ?? linkOf({ from: to, to: from });
  const step = steps[place];
  const link = step && edgeOf(step);

  function goTo(next: number) {
    setPlaying(false);
    setReached(next);
  }
  function toggle() {
    if (!playing && place === last) setReached(0);
    setPlaying(!playing);
  }

  const controls = (
    <div class="row">
      <span class="faint" role="status">
        Step {place + 1} of {steps.length}
      </span>
      <Button look="quiet" label="Previous step" disabled={place <= 0} onPress={() => goTo(place - 1)}>
        <ChevronLeft />
      </Button>
      <Button look="quiet" label="Next step" disabled={place === last} onPress={() => goTo(place + 1)}>
        <ChevronRight />
      </Button>
      <Button onPress={toggle}>
        {playing ? <Pause /> : <Play />}
        {playing ? 'Pause' : 'Play'}
      </Button>
    </div>
  );
  return (
    <WidgetCard title={title} aside={controls}>
      {step && graph.nodes.length > 0 && (
        <Diagram
          label={`Drawing of ${visible(title)}`}
          graph={graph}
          marked={[step.from, step.to]}
          isLit={(each) => linkKey(each) === (link && linkKey(link))}
          pulse={link && { link, backwards: link.from !== step.from, beat: `${place} ${playing}` }}
        />
      )}
      <ol class="flow-steps">
        {steps.map((each, index) => (
          <li>
            <button type="button" aria-current={index === place && 'step'} onClick={() => goTo(index)}>
              <b>{index + 1}</b>
              <span>{visible(each.text)}</span>
              <small>
                {nameOf(each.from)} → {nameOf(each.to)}
                {!edgeOf(each) && ' · the map has no such edge'}
              </small>
            </button>
          </li>
        ))}
      </ol>
    </WidgetCard>
  );
}
