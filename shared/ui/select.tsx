import { ChevronDown } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import './controls.css';

interface Props {
  label: string;
  value: string;
  busy?: boolean;
  onPick(select: HTMLSelectElement): unknown;
  children: ComponentChildren;
}

export function Select({ label, value, busy = false, onPick, children }: Props) {
  return (
    <span class="select">
      <select aria-label={label} aria-busy={busy} value={value} onChange={(event) => onPick(event.currentTarget)}>
        {children}
      </select>
      <ChevronDown />
    </span>
  );
}
