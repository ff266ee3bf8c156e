import { OctagonAlert, TriangleAlert } from 'lucide-preact';
import { type Meter, WARN_AT } from '../sessions/headroom.ts';
import { visible } from '../text.ts';
import type { Tone } from './badge.tsx';
import { percent } from './format.ts';
import { Gauge } from './gauge.tsx';
import './meters.css';

const [CRITICAL, LOW] = WARN_AT;

function toneOf({ used }: Meter): Tone {
  if (used >= CRITICAL) return 'danger';
  return used >= LOW ? 'warning' : 'neutral';
}

/** The relay lists meters by their latest reading, which would make them change places. */
export function metersByAccount(meters: Meter[]): [Meter, ...Meter[]][] {
  const order = ({ source, payer, name }: Meter) => [source, payer, name].join('\n');
  const sorted = meters.toSorted((a, b) => order(a).localeCompare(order(b)));
  return [...Map.groupBy(sorted, ({ payer }) => payer).values()].flatMap(([first, ...others]) =>
    first ? [[first, ...others]] : [],
  );
}

export function UsageMeter({ meter, label }: { meter: Meter; label: string }) {
  const tone = toneOf(meter);
  return (
    <div class="usage" data-tone={tone}>
      <span class="truncate">{visible(label)}</span>
      <span class="usage-figure">
        {tone === 'danger' && <OctagonAlert aria-label="Nearly used up" />}
        {tone === 'warning' && <TriangleAlert aria-label="Running low" />}
        {percent(meter.used)} used
      </span>
      <Gauge label={visible(label)} value={meter.used} tone={tone} />
    </div>
  );
}
