import { visible } from '../../../shared/text.ts';
import { type Chart, ChartCard, colourOf, Swatch } from './charts/chart-card.tsx';
import { extentOf, placeOn, stack } from './charts/scale.ts';
import { Figure } from './figure.tsx';

/** The parts are never added up, as real spend and shadow cost make no sum. */
function Values({ values, unit }: Pick<Chart, 'unit'> & Pick<Chart['points'][number], 'values'>) {
  if (!values.some(Boolean)) return <Figure value={values.includes(null) ? null : 0} unit={unit} />;
  return values.map(
    (value, series) =>
      value !== 0 && (
        <span class="row">
          {values.length > 1 && <Swatch series={series} />}
          <Figure value={value} unit={unit} />
        </span>
      ),
  );
}

export function Bars(chart: Chart) {
  const stacks = chart.points.map(({ values }) => stack(values));
  const scale = extentOf(stacks);
  return (
    <ChartCard chart={chart} across="Name">
      <ul class="bars">
        {chart.points.map(({ label, values }, place) => (
          <li key={label}>
            <span class="truncate" title={visible(label)}>
              {visible(label)}
            </span>
            <span class="bar-values row wrap">
              <Values values={values} unit={chart.unit} />
            </span>
            <span class="bar">
              {stacks[place]?.map((part) => {
                const { start, length } = placeOn(scale, part);
                return (
                  <i key={part.series} style={{ left: start, width: length, background: colourOf(part.series) }} />
                );
              })}
            </span>
          </li>
        ))}
      </ul>
    </ChartCard>
  );
}
