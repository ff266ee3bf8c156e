import { amountText, type Precision } from '../../../shared/amount.ts';
import type { Amount, Unit } from '../../../shared/deck/view.ts';

export function Figure({ value, unit, precision }: { value: Amount; unit: Unit; precision?: Precision }) {
  const text = amountText(value, unit, precision);
  if (value === null) return <span class="unpriced">{text}</span>;
  return (
    <data value={value} title={amountText(value, unit, 'exact')}>
      {text}
    </data>
  );
}
