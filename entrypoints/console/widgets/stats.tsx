import { amountText } from '../../../shared/amount.ts';
import type { Stat } from '../../../shared/deck/view.ts';
import { visible } from '../../../shared/text.ts';
import { percent } from '../../../shared/ui/format.ts';
import { Gauge } from '../../../shared/ui/gauge.tsx';
import { Figure } from './figure.tsx';
import { toneOf, type WidgetOf } from './widget-card.tsx';

const MOST_PER_ROW = 5;

function Tile({ label, value, unit, cap, note, tone }: Stat) {
  const share = cap && value !== null ? value / cap : undefined;
  const used = cap !== undefined && `${share === undefined ? 'Cap' : `${percent(share)} of`} ${amountText(cap, unit)}`;
  return (
    <div class="stat" data-tone={toneOf(tone)}>
      <dt>{visible(label)}</dt>
      <dd class="stat-value">
        <Figure value={value} unit={unit} />
      </dd>
      {share !== undefined && (
        <dd>
          <Gauge label={visible(label)} value={share} tone={toneOf(tone)} />
        </dd>
      )}
      {(used || note) && <dd>{visible([used, note].filter(Boolean).join(' · '))}</dd>}
    </div>
  );
}

export function Stats({ title, stats }: WidgetOf<'stats'>) {
  // Six tiles make two rows of three, and leave none alone.
  const perRow = Math.ceil(stats.length / Math.ceil(stats.length / MOST_PER_ROW));
  return (
    <section class="widget stats" aria-label={visible(title)}>
      <h3>{visible(title)}</h3>
      <dl class="card" style={{ '--per-row': perRow }}>
        {stats.map((stat) => (
          <Tile key={stat.label} {...stat} />
        ))}
      </dl>
    </section>
  );
}
