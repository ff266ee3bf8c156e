import type { Precision } from '../../../shared/amount.ts';
import type { Column, Row } from '../../../shared/deck/view.ts';
import { visible } from '../../../shared/text.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { Figure } from './figure.tsx';
import { toneOf } from './widget-card.tsx';
import type { Say } from './widget-list.tsx';

interface Props {
  label: string;
  columns: Column[];
  rows: Row[];
  precision?: Precision;
  onSay?: Say;
}

/** Shorter text, such as a status or an id, is not wrapped. */
const SENTENCE = 24;

function Cell({
  value,
  unit,
  precision,
}: {
  value: Row['cells'][number];
  unit: Column['unit'];
  precision?: Precision;
}) {
  if (typeof value === 'string') {
    if (unit === 'time' && Date.parse(value)) return <RelativeTime at={value} />;
    return <span class={value.length > SENTENCE ? 'sentence' : undefined}>{visible(value)}</span>;
  }
  if (unit === 'time' || (value === null && !unit)) return null;
  return <Figure value={value} unit={unit ?? 'count'} precision={precision} />;
}

function Replies({ replies = [], onSay }: Pick<Row, 'replies'> & { onSay: Say }) {
  return (
    <td class="replies">
      <div class="row wrap">
        {replies.map(({ label, say }) => (
          <Button key={say} onPress={() => onSay(say)}>
            {visible(label)}
          </Button>
        ))}
      </div>
    </td>
  );
}

/** The rows of a table widget, or the numbers behind a chart. */
export function Grid({ label, columns, rows, precision, onSay }: Props) {
  const say = rows.some(({ replies }) => replies?.length) && onSay;
  const filled = [...columns.entries()].filter(([place]) => rows.some(({ cells }) => cells[place] !== ''));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard scrolls only what it can focus.
    <div class="grid" tabIndex={0}>
      <table aria-label={visible(label)}>
        <thead>
          <tr>
            {filled.map(([, { title, unit }]) => (
              <th scope="col" data-unit={unit}>
                {visible(title)}
              </th>
            ))}
            {say && (
              <th scope="col" class="replies">
                Reply
              </th>
            )}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ id, cells, tone, replies }) => (
            <tr key={id}>
              {filled.map(([place, { title, unit }]) => (
                <td
                  data-unit={unit}
                  data-title={visible(title)}
                  data-tone={place === 0 && tone ? toneOf(tone) : undefined}
                >
                  <Cell value={cells[place] ?? null} unit={unit} precision={precision} />
                </td>
              ))}
              {say && <Replies replies={replies} onSay={say} />}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
