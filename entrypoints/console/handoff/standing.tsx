import { CircleCheck, Clock, Hourglass, type LucideIcon, Play, SquareTerminal, Stamp } from 'lucide-preact';
import type { HandoffView } from '../../../shared/handoffs/handoff.ts';
import { visible } from '../../../shared/text.ts';
import { Badge, type Tone } from '../../../shared/ui/badge.tsx';
import { sentenceCase } from '../../../shared/ui/format.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';

export function launchedWord(plan: HandoffView['plan']): string {
  if (plan === 'requeue') return 'Requeued';
  return plan === 'pin' ? 'Switched' : 'Launched';
}

function lookOf({ status, plan, starts_at }: HandoffView): [word: string, tone: Tone, icon?: LucideIcon] {
  switch (status) {
    case 'pending_approval':
      return ['Pending approval', 'warning', Stamp];
    case 'approved':
      return ['Approved', 'info', CircleCheck];
    case 'scheduled':
      return starts_at ? ['Scheduled', 'info', Clock] : ['Queued', 'info', Hourglass];
    case 'executed':
      if (plan === 'requeue') return ['Requeuing', 'info', Hourglass];
      return plan === 'launch' ? ['Ready to resume', 'info', SquareTerminal] : ['Switching', 'info', Hourglass];
    case 'launched':
      return [launchedWord(plan), 'info', Play];
    case 'verified':
      return ['Verified', 'good', CircleCheck];
    default:
      return [sentenceCase(status), status === 'failed' ? 'danger' : 'neutral'];
  }
}

export function HandoffBadge({ handoff }: { handoff: HandoffView }) {
  const [word, tone, icon] = lookOf(handoff);
  return (
    <Badge tone={tone} icon={icon}>
      {word}
    </Badge>
  );
}

/** Where a handoff stands, in one line of a list. */
export function HandoffStanding({ handoff }: { handoff: HandoffView }) {
  const { status, target, starts_at } = handoff;
  return (
    <span class="standing row">
      <HandoffBadge handoff={handoff} />
      <span class="truncate muted">
        {status === 'scheduled' && starts_at && (
          <>
            <RelativeTime at={starts_at} />,{' '}
          </>
        )}
        on {visible(target)}
      </span>
    </span>
  );
}
