import { Info, type LucideIcon, TriangleAlert } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import type { Problem } from '../refusal.ts';
import { visible } from '../text.ts';
import type { Tone } from './badge.tsx';

interface Props {
  children: ComponentChildren;
  tone?: Tone;
  icon?: LucideIcon;
  role?: 'status' | 'alert';
}

export function Notice({ children, tone = 'neutral', icon: Icon = Info, role = 'status' }: Props) {
  return (
    <div class="notice" data-tone={tone} role={role}>
      <Icon />
      <div class="stack">{children}</div>
    </div>
  );
}

export function ProblemNotice({ problem }: { problem: Problem }) {
  return (
    <Notice tone="danger" icon={TriangleAlert} role="alert">
      <p>
        <strong>{visible(problem.message)}</strong> {visible(problem.hint)}
      </p>
    </Notice>
  );
}
