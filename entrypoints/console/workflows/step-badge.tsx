import {
  Ban,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CirclePlay,
  Clock,
  Hand,
  type LucideIcon,
  TriangleAlert,
} from 'lucide-preact';
import { Badge, type Tone } from '../../../shared/ui/badge.tsx';
import { sentenceCase } from '../../../shared/ui/format.ts';
import type { StepStatus } from '../../../shared/workflows/run.ts';

const LOOKS: [StepStatus[], Tone, LucideIcon][] = [
  [['running'], 'info', CirclePlay],
  [['succeeded'], 'good', CircleCheck],
  [['needs_you', 'needs_approval'], 'warning', Hand],
  [['limited'], 'warning', Clock],
  [['paused', 'pause_requested'], 'neutral', CirclePause],
  [['canceled', 'cancel_requested', 'skipped'], 'neutral', Ban],
  [['failed', 'timed_out', 'interrupted', 'not_approved', 'not_started'], 'danger', TriangleAlert],
];

/** Every status of a run is also one of a step. */
export function StepBadge({ status }: { status: StepStatus }) {
  const [, tone, icon = CircleDashed] = LOOKS.find(([statuses]) => statuses.includes(status)) ?? [];
  return (
    <Badge tone={tone} icon={icon}>
      {sentenceCase(status)}
    </Badge>
  );
}
