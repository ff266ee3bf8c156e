import {
  Activity,
  Ban,
  CircleCheck,
  CirclePause,
  CircleX,
  Clock,
  Hand,
  Hourglass,
  type LucideIcon,
  TimerOff,
  Unplug,
} from 'lucide-preact';
import type { Job, JobMode, JobStatus } from '../../../shared/jobs/job.ts';
import { Badge, type Tone } from '../../../shared/ui/badge.tsx';

export type Look = [word: string, tone: Tone, icon: LucideIcon];

const STATUS_LOOKS: Record<JobStatus, Look> = {
  queued: ['Queued', 'neutral', Hourglass],
  running: ['Running', 'info', Activity],
  pause_requested: ['Pausing', 'warning', CirclePause],
  paused: ['Paused', 'neutral', CirclePause],
  cancel_requested: ['Cancelling', 'warning', Ban],
  canceled: ['Cancelled', 'neutral', Ban],
  succeeded: ['Succeeded', 'good', CircleCheck],
  failed: ['Failed', 'danger', CircleX],
  timed_out: ['Timed out', 'danger', TimerOff],
  interrupted: ['Interrupted', 'danger', Unplug],
};

export const MODE_NAMES: Record<JobMode, string> = {
  agent: 'Native coding job',
  inference: 'Text completion',
  channel: 'Host conversation',
};

type Standing = Pick<Job, 'status'> & Partial<Pick<Job, 'paused_for'>>;

export function lookOfJob({ status, paused_for }: Standing): Look {
  if (paused_for === 'limit') return ['Parked', 'warning', Clock];
  return paused_for === 'needs_you' ? ['Needs you', 'danger', Hand] : STATUS_LOOKS[status];
}

export const JobBadge = ({ job }: { job: Standing }) => <LookBadge look={lookOfJob(job)} />;

export function LookBadge({ look: [word, tone, icon] }: { look: Look }) {
  return (
    <Badge tone={tone} icon={icon}>
      {word}
    </Badge>
  );
}
