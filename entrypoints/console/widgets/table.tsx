import { amountText } from '../../../shared/amount.ts';
import { Prose } from '../parts/prose.tsx';
import { Grid } from './grid.tsx';
import { WidgetCard, type WidgetOf } from './widget-card.tsx';
import type { Say } from './widget-list.tsx';

export function Table({ title, columns, rows, total, empty, onSay }: WidgetOf<'table'> & { onSay: Say | undefined }) {
  const [shown, all] = [rows.length, total].map((count) => amountText(count, 'count'));
  return (
    <WidgetCard
      title={title}
      aside={total > 0 && <span class="faint">{shown === all ? all : `${shown} of ${all}`}</span>}
    >
      {rows.length ? (
        <Grid label={title} columns={columns} rows={rows} onSay={onSay} />
      ) : (
        <div class="widget-empty">
          <Prose text={empty} />
        </div>
      )}
    </WidgetCard>
  );
}
