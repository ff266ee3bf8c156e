import type { Amount } from '../../../../shared/deck/view.ts';

export interface Part {
  series: number;
  low: number;
  high: number;
}

/** Charges stack up from zero, and credits down from it. */
export function stack(values: Amount[]): Part[] {
  let [bottom, top] = [0, 0];
  return values.flatMap((value, series) => {
    if (!value) return [];
    if (value > 0) top += value;
    else bottom += value;
    return value > 0 ? { series, low: top - value, high: top } : { series, low: bottom, high: bottom - value };
  });
}

export interface Scale {
  low: number;
  high: number;
}

/** Always takes in zero, and is never empty. */
export function extentOf(stacks: Part[][]): Scale {
  const parts = stacks.flat();
  const low = parts.reduce((least, part) => Math.min(least, part.low), 0);
  const high = parts.reduce((most, part) => Math.max(most, part.high), 0);
  return { low, high: high > low ? high : 1 };
}

const STEPS = 4;

/** Widens an extent to round numbers. */
export function axisOf({ low, high }: Scale, leastStep: number): Scale & { ticks: number[] } {
  const rough = Math.max((high - low) / STEPS, leastStep);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const [first, last] = [Math.floor(low / step), Math.ceil(high / step)];
  const ticks = Array.from({ length: last - first + 1 }, (_, place) => (first + place) * step);
  return { low: first * step, high: last * step, ticks };
}

/** Where a stretch of a scale starts and how long it is, as CSS lengths. */
export function placeOn({ low, high }: Scale, stretch: Scale): { start: string; length: string } {
  const share = (span: number) => `${(100 * span) / (high - low)}%`;
  return { start: share(stretch.low - low), length: share(stretch.high - stretch.low) };
}
