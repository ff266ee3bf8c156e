import type { ComponentChildren } from 'preact';
import { visible } from '../../../../shared/text.ts';
import { Fold } from '../../parts/fold.tsx';
import { Grid } from '../grid.tsx';
import { WidgetCard, type WidgetOf } from '../widget-card.tsx';
import './charts.css';

export type Chart = WidgetOf<'bars'>;

const COLOURS = 8;

export const colourOf = (series: number) => `var(--series-${series % COLOURS})`;

export function Swatch({ series }: { series: number }) {
  return <i class="swatch" style={{ background: colourOf(series) }} />;
}

function Legend({ series }: Pick<Chart, 'series'>) {
  return (
    <ul class="legend row wrap">
      {series.map((name, place) => (
        <li key={name} class="row">
          <Swatch series={place} />
          {visible(name)}
        </li>
      ))}
    </ul>
  );
}

interface Props {
  chart: Chart;
  /** What the points' labels are. */
  across: string;
  children: ComponentChildren;
}

/** What every chart has around its drawing: a legend, and its exact numbers. */
export function ChartCard({ chart: { title, unit, series, points }, across, children }: Props) {
  if (!points.length) {
    return (
      <WidgetCard title={title}>
        <p class="widget-empty">There is nothing to draw.</p>
      </WidgetCard>
    );
  }
  const columns = [{ title: across }, ...series.map((name) => ({ title: name, unit }))];
  const rows = points.map(({ label, values }) => ({ id: label, cells: [label, ...values] }));
  return (
    <WidgetCard title={title} aside={<Legend series={series} />}>
      {children}
      <Fold summary="Numbers" class="numbers">
        <Grid label={title} columns={columns} rows={rows} precision="exact" />
      </Fold>
    </WidgetCard>
  );
}
