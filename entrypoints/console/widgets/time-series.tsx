import { type Signal, useSignal } from '@preact/signals';
import { amountText } from '../../../shared/amount.ts';
import { visible } from '../../../shared/text.ts';
import { type Chart, ChartCard, colourOf, Swatch } from './charts/chart-card.tsx';
import { axisOf, extentOf, placeOn, stack } from './charts/scale.ts';
import { Figure } from './figure.tsx';

const DATES_ON_AXIS = 6;

const dateFormat = (parts: Intl.DateTimeFormatOptions) => new Intl.DateTimeFormat('en', { ...parts, timeZone: 'UTC' });
const MONTH = dateFormat({ month: 'short', year: 'numeric' });
const DAY = dateFormat({ month: 'short', day: 'numeric' });
const WHOLE_DAY = dateFormat({ weekday: 'short', month: 'short', day: 'numeric', year: 'numeric' });

const isMonth = (label: string) => label.length === 'YYYY-MM'.length;

function dateText(label: string, day: Intl.DateTimeFormat): string {
  const time = Date.parse(label);
  return Number.isNaN(time) ? visible(label) : (isMonth(label) ? MONTH : day).format(time);
}

/** Lies over the columns and reads one out. It is a slider, so that arrow keys and screen readers can too. */
function Cursor({ chart: { title, unit, series, points }, at }: { chart: Chart; at: Signal<number | undefined> }) {
  const last = points.length - 1;
  const place = Math.min(at.value ?? last, last);
  const { label = '', values = [] } = points[place] ?? {};
  const date = dateText(label, WHOLE_DAY);
  const spoken = series.map((name, index) => `${visible(name)} ${amountText(values[index] ?? null, unit)}`);

  function moveTo(next: number | undefined) {
    at.value = next === undefined ? next : Math.max(0, Math.min(next, last));
  }
  function onKeyDown(event: KeyboardEvent) {
    const next = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: last }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    moveTo(next);
  }
  function onPointer({ offsetX, target }: PointerEvent) {
    if (target instanceof Element) moveTo(Math.floor((offsetX / target.clientWidth) * points.length));
  }

  return (
    <div
      class="cursor"
      role="slider"
      tabIndex={0}
      aria-label={visible(title)}
      aria-valuemin={0}
      aria-valuemax={last}
      aria-valuenow={place}
      aria-valuetext={`${date}: ${spoken.join(', ')}`}
      onKeyDown={onKeyDown}
      onPointerDown={onPointer}
      onPointerMove={onPointer}
      onPointerLeave={({ pointerType }) => pointerType === 'mouse' && moveTo(undefined)}
      onFocus={() => moveTo(place)}
      onBlur={() => moveTo(undefined)}
    >
      {at.value !== undefined && (
        <div class="cursor-column" data-late={place > last / 2} style={{ '--place': place }}>
          <div class="readout">
            <strong>{date}</strong>
            {series.map((name, index) => (
              <p key={name} class="row">
                <Swatch series={index} />
                <span class="truncate">{visible(name)}</span>
                <Figure value={values[index] ?? null} unit={unit} />
              </p>
            ))}
          </div>
        </div>
      )}
    </div>
  );
}

export function TimeSeries(chart: Chart) {
  const at = useSignal<number | undefined>(undefined);
  const { points, unit } = chart;
  const stacks = points.map(({ values }) => stack(values));
  const axis = axisOf(extentOf(stacks), unit === 'usd' ? 0 : 1);
  const datedEvery = Math.ceil(points.length / DATES_ON_AXIS);
  return (
    <ChartCard chart={chart} across={isMonth(points[0]?.label ?? '') ? 'Month' : 'Day'}>
      <div class="time-series" style={{ '--columns': points.length }}>
        <div class="ticks" aria-hidden="true">
          {axis.ticks.map((tick) => (
            <span key={tick}>{amountText(tick, unit, 'axis')}</span>
          ))}
        </div>
        <div class="columns" aria-hidden="true">
          {points.map(({ label, values }, place) => (
            <div key={label} data-unpriced={values.includes(null)}>
              {stacks[place]?.map((part) => {
                const { start, length } = placeOn(axis, part);
                return (
                  <i key={part.series} style={{ bottom: start, height: length, background: colourOf(part.series) }} />
                );
              })}
              {place % datedEvery === Math.floor(datedEvery / 2) && <span>{dateText(label, DAY)}</span>}
            </div>
          ))}
        </div>
        <Cursor chart={chart} at={at} />
      </div>
      {points.some(({ values }) => values.includes(null)) && (
        <p class="chart-note faint">A hatched column has unpriced use, which is not drawn.</p>
      )}
    </ChartCard>
  );
}
