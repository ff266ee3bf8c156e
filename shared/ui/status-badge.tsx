import {
  Activity,
  CircleArrowRight,
  CirclePause,
  CircleStop,
  Hand,
  type LucideIcon,
  OctagonAlert,
  RefreshCw,
  ShieldQuestionMark,
} from 'lucide-preact';
import type { Status } from '../sessions/session.ts';
import { Badge, type Tone } from './badge.tsx';

export const STATUS_LOOK: Record<Status, { word: string; tone: Tone; icon: LucideIcon }> = {
  blocked: { word: 'Blocked', tone: 'danger', icon: OctagonAlert },
  waiting: { word: 'Waiting', tone: 'warning', icon: Hand },
  retrying: { word: 'Retrying', tone: 'warning', icon: RefreshCw },
  running: { word: 'Running', tone: 'good', icon: Activity },
  idle: { word: 'Idle', tone: 'neutral', icon: CirclePause },
  handed_off: { word: 'Handed off', tone: 'info', icon: CircleArrowRight },
  ended: { word: 'Ended', tone: 'neutral', icon: CircleStop },
};

export function StatusBadge({ status }: { status: Status }) {
  const { word, tone, icon } = STATUS_LOOK[status];
  return (
    <Badge tone={tone} icon={icon}>
      {word}
    </Badge>
  );
}

export function UnverifiedBadge() {
  return (
    <Badge icon={ShieldQuestionMark} title="Reported without a token, so any local process could have sent it">
      unverified
    </Badge>
  );
}
