import { Ban, CircleDashed, CircleX, Hand } from 'lucide-preact';
import type { StepStatus } from '../../../shared/workflows/run.ts';
import { type Look, LookBadge, lookOfJob } from '../jobs/job-look.tsx';

function lookOf(status: StepStatus): Look {
  switch (status) {
    case 'waiting':
      return ['Waiting', 'neutral', CircleDashed];
    case 'needs_approval':
      return ['Needs approval', 'warning', Hand];
    case 'not_approved':
      return ['Not approved', 'danger', CircleX];
    case 'not_started':
      return ['Not started', 'danger', CircleX];
    case 'skipped':
      return ['Skipped', 'neutral', Ban];
    case 'limited':
      return lookOfJob({ status: 'paused', paused_for: 'limit' });
    case 'needs_you':
      return lookOfJob({ status: 'paused', paused_for: status });
    default:
      return lookOfJob({ status });
  }
}

/** Every status of a run is also one of a step. */
export const StepBadge = ({ status }: { status: StepStatus }) => <LookBadge look={lookOf(status)} />;
