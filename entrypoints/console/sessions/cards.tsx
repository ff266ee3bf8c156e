import { ArrowRight, ChevronRight, Stamp } from 'lucide-preact';
import type { ActionView, Overview } from '../../../shared/api.ts';
import { needsAttention } from '../../../shared/sessions/attention.ts';
import type { SessionView } from '../../../shared/sessions/view.ts';
import { visible } from '../../../shared/text.ts';
import { Badge } from '../../../shared/ui/badge.tsx';
import { displayName } from '../../../shared/ui/format.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { StatusBadge, UnverifiedBadge } from '../../../shared/ui/status-badge.tsx';
import { Decision } from '../parts/decision.tsx';
import { Fields } from '../parts/fields.tsx';
import { StopReason } from '../parts/stop-reason.tsx';
import { go, sessionHref } from '../route.ts';

interface Placement {
  overview: Overview;
  leading: boolean;
}

interface UrgentProps extends Placement {
  session: SessionView;
  proposal: ActionView | undefined;
}

export function UrgentCard({ session, proposal, ...placement }: UrgentProps) {
  const href = sessionHref(session.key);
  return (
    <article class="card urgent">
      <a id={href} href={href}>
        <div class="row">
          <StatusBadge status={session.status} />
          <h2 class="truncate">{displayName(session)}</h2>
          {!session.verified && <UnverifiedBadge />}
          <span class="urgent-task truncate muted">{visible(session.task ?? '')}</span>
          <code class="truncate faint">{visible(session.active_model ?? '')}</code>
          <RelativeTime at={session.status_since} />
          <ChevronRight />
        </div>
        {needsAttention(session) && <StopReason session={session} />}
      </a>
      {proposal && (
        <footer class="card-foot">
          <p class="row">
            <ArrowRight />
            <span>
              <strong>{visible(proposal.title)}</strong>{' '}
              <span class="faint">proposed by {visible(proposal.proposer)}</span>
            </span>
          </p>
          <Decision action={proposal} resumable onAsked={() => go(href)} {...placement} />
        </footer>
      )}
    </article>
  );
}

export function RequestCard({ action, ...placement }: Placement & { action: ActionView }) {
  return (
    <article class="card request">
      <div class="card-body">
        <div class="row">
          <Badge tone="warning" icon={Stamp}>
            Approval
          </Badge>
          <h2>{visible(action.title)}</h2>
          <RelativeTime at={action.created_at} />
        </div>
        <Fields fields={action.fields} />
      </div>
      <footer class="card-foot">
        <Decision action={action} resumable={false} {...placement} />
      </footer>
    </article>
  );
}
