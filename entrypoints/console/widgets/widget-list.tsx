import type { Widget } from '../../../shared/deck/view.ts';
import { Bars } from './bars.tsx';
import { FlowPlayer } from './flow-player.tsx';
import { Stats } from './stats.tsx';
import { SystemMap } from './system-map.tsx';
import { Table } from './table.tsx';
import { TimeSeries } from './time-series.tsx';
import './widgets.css';

/** Sends a line to the chat. */
export type Say = (line: string) => unknown;

function Drawn({ widget, onSay }: { widget: Widget; onSay: Say | undefined }) {
  switch (widget.kind) {
    case 'stats':
      return <Stats {...widget} />;
    case 'table':
      return <Table {...widget} onSay={onSay} />;
    case 'bars':
      return <Bars {...widget} />;
    case 'time_series':
      return <TimeSeries {...widget} />;
    case 'map':
      return <SystemMap {...widget} />;
    case 'flow':
      return <FlowPlayer {...widget} />;
  }
}

/** A widget is known by its kind and title, so it keeps its focus and toggles when others come and go around it. */
export function WidgetList({ widgets, onSay }: { widgets: Widget[]; onSay?: Say }) {
  const names = widgets.map(({ kind, title }) => `${kind} ${title}`);
  const keys = names.map((name, place) => `${name} ${names.slice(0, place).filter((other) => other === name).length}`);
  return (
    <div class="widgets">
      {widgets.map((widget, place) => (
        <Drawn key={keys[place]} widget={widget} onSay={onSay} />
      ))}
    </div>
  );
}
