import { type LucideIcon, TriangleAlert } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import type { Problem } from '../refusal.ts';
import { visible } from '../text.ts';
import { Button } from './button.tsx';

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  children: ComponentChildren;
}

export function Empty({ icon: Icon, title, children }: EmptyProps) {
  return (
    <div class="card empty">
      <Icon />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** Stands in for data that is not here: a skeleton while it loads, the reason if it could not. */
export function Pending({ problem, onRetry }: { problem: Problem | undefined; onRetry(): unknown }) {
  if (!problem) {
    return (
      <div class="skeleton" role="status" aria-label="Loading">
        <div />
        <div />
        <div />
      </div>
    );
  }
  return (
    <div role="alert">
      <Empty icon={TriangleAlert} title={visible(problem.message)}>
        <p>{visible(problem.hint)}</p>
        <Button onPress={onRetry}>Try again</Button>
      </Empty>
    </div>
  );
}
