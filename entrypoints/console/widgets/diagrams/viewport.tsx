import { Maximize, Minus, Plus } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Button } from '../../../../shared/ui/button.tsx';
import type { Box } from './layout.ts';

/** A drawing opens no smaller than this, so that its names can be read. */
const READABLE = 0.7;
const [LEAST, MOST, STEP] = [0.05, 2, 1.3];
const TALLEST = 620;
/** How far a mouse may move within a click. */
const SLIP = 5;
/** Left free under a drawing, for the buttons. */
const FOOT = 32;

interface Props {
  label: string;
  width: number;
  height: number;
  /** Kept in view. */
  spot: Box | undefined;
  children: ComponentChildren;
}

/** Scrolls and zooms a drawing. Fingers and arrow keys scroll it natively, and a mouse drags it. */
export function Viewport({ label, width, height, spot, children }: Props) {
  const element = useRef<HTMLElement>(null);
  const [room, setRoom] = useState(width);
  const [chosen, setChosen] = useState<number>();
  // A finger needs some of the page left to scroll it by.
  const tallest = Math.min(TALLEST, innerHeight * 0.7);
  const whole = Math.min(room / width, tallest / height, 1);
  const opening = Math.max(whole, READABLE);
  const zoom = chosen ?? opening;
  /** The point of the drawing that is in the middle, as shares of its size. */
  const middle = useRef({ x: 0.5, y: 0 });

  function centre({ x, y }: { x: number; y: number }, behavior: ScrollBehavior) {
    const view = element.current;
    const [left, top] = [x * width * zoom - room / 2, y * height * zoom - (view?.clientHeight ?? 0) / 2];
    view?.scrollTo({ left, top, behavior });
  }
  function rememberMiddle(view: HTMLElement) {
    middle.current = {
      x: (view.scrollLeft + view.clientWidth / 2) / view.scrollWidth,
      y: (view.scrollTop + view.clientHeight / 2) / view.scrollHeight,
    };
  }

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry && setRoom(entry.contentRect.width));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => centre(middle.current, 'instant'), [zoom, room]);
  useLayoutEffect(() => {
    if (spot) centre({ x: (spot.left + spot.width / 2) / width, y: (spot.top + spot.height / 2) / height }, 'auto');
  }, [spot?.left, spot?.top, spot?.width, room, opening]);

  const dragged = useRef(0);
  function drag({ pointerId, pointerType, buttons, movementX, movementY }: PointerEvent) {
    dragged.current = pointerType === 'mouse' && buttons === 1 ? dragged.current + Math.hypot(movementX, movementY) : 0;
    if (dragged.current < SLIP) return;
    // Captured, a drag that began on a box does not end in a click on it.
    element.current?.setPointerCapture(pointerId);
    element.current?.scrollBy({ left: -movementX, top: -movementY, behavior: 'instant' });
  }

  return (
    <div class="viewport">
      <section
        ref={element}
        aria-label={label}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard scrolls only what it can focus.
        tabIndex={0}
        style={{ height: `${Math.ceil(Math.min(height * opening, tallest)) + FOOT}px` }}
        onPointerMove={drag}
        onScroll={(event) => rememberMiddle(event.currentTarget)}
      >
        <div
          class="sheet"
          style={{ width: `${Math.floor(width * zoom)}px`, height: `${Math.floor(height * zoom) + FOOT}px` }}
        >
          <div style={{ width: `${width}px`, height: `${height}px`, scale: String(zoom) }}>{children}</div>
        </div>
      </section>
      <div class="zoom row">
        <Button look="quiet" label="Zoom out" onPress={() => setChosen(Math.max(zoom / STEP, LEAST))}>
          <Minus />
        </Button>
        <Button look="quiet" label="Zoom in" onPress={() => setChosen(Math.min(zoom * STEP, MOST))}>
          <Plus />
        </Button>
        <Button look="quiet" label="Fit to view" onPress={() => setChosen(whole)}>
          <Maximize />
        </Button>
      </div>
    </div>
  );
}
