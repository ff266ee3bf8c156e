import type { Amount, Unit } from './deck/view.ts';
import { tokenCount } from './ui/format.ts';

const USD = { style: 'currency', currency: 'USD', signDisplay: 'negative' } as const;
const cents = new Intl.NumberFormat('en', USD).format;
const belowACent = new Intl.NumberFormat('en', { ...USD, maximumSignificantDigits: 2 }).format;
const millionths = new Intl.NumberFormat('en', { ...USD, maximumFractionDigits: 6 }).format;
const roughDollars = new Intl.NumberFormat('en', { ...USD, notation: 'compact', maximumSignificantDigits: 3 }).format;
const whole = new Intl.NumberFormat('en').format;

/** A cost is never rounded to nothing. */
const dollars = (value: number) => (value !== 0 && Math.abs(value) < 0.01 ? belowACent(value) : cents(value));

const FORMATS = {
  axis: { usd: roughDollars, tokens: tokenCount, count: tokenCount },
  short: { usd: dollars, tokens: tokenCount, count: whole },
  exact: { usd: millionths, tokens: whole, count: whole },
};

export type Precision = keyof typeof FORMATS;

export function amountText(value: Amount, unit: Unit, precision: Precision = 'short'): string {
  return value === null ? 'unpriced' : FORMATS[precision][unit](value);
}
