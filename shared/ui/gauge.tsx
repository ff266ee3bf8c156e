import type { Tone } from './badge.tsx';
import './controls.css';

/** A bar for a share from 0 to 1. Whoever shows one also gives the figure in words. */
export function Gauge({ label, value, tone }: { label: string; value: number; tone: Tone }) {
  return <meter class="gauge" aria-label={label} value={value} data-tone={tone} />;
}
