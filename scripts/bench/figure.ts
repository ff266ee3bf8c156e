/** One result. Each file in `benchmarks/` exports `measure()`, which gives a list of them. */
export interface Figure {
  what: string;
  value: number;
  unit: string;
  /** Measured in the same run, in the same unit. */
  baseline?: { what: string; value: number };
  /** Applies to the ratio where there is a baseline, else to the value. */
  target?: { atLeast: number } | { atMost: number };
}

const number = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 }).format;

export function describeFigure({ what, value, unit, baseline, target }: Figure): string {
  const [judged, judgedUnit] = baseline ? [value / baseline.value, '×'] : [value, ` ${unit}`];
  let line = `${what}: ${number(value)} ${unit}`;
  if (baseline) line += `, ${number(judged)}× ${baseline.what} (${number(baseline.value)} ${unit})`;
  if (!target) return line;
  const [met, bound] =
    'atLeast' in target
      ? [judged >= target.atLeast, `≥ ${target.atLeast}`]
      : [judged <= target.atMost, `≤ ${target.atMost}`];
  return `${line}. Target ${bound}${judgedUnit}: ${met ? 'met' : 'MISSED'}`;
}
