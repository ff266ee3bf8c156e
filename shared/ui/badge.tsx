import type { LucideIcon } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import './controls.css';

export type Tone = 'neutral' | 'danger' | 'warning' | 'good' | 'info';

interface Props {
  children: ComponentChildren;
  tone?: Tone;
  icon?: LucideIcon;
  title?: string;
}

export function Badge({ children, tone = 'neutral', icon: Icon, title }: Props) {
  return (
    <span class="badge" data-tone={tone} title={title}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}
