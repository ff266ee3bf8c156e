import { ArrowRight, ChevronRight, Stamp } from 'lucide-preact';
import type { ActionView, Overview } from '../../../shared/api.ts';
import { waitFor } from '../../../shared/handoffs/choice.ts';
import { needsAttention } from '../../../shared/sessions/attention.ts';
import type { Entry } from '../../../shared/sessions/inbox.ts';
import { visible } from '../../../shared/text.ts';
import { Badge } from '../../../shared/ui/badge.tsx';
import { sessionHref } from '../../../shared/ui/console-links.ts';
import { Fields } from '../../../shared/ui/fields.tsx';
import { displayName } from '../../../shared/ui/format.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { StatusBadge, UnverifiedBadge } from '../../../shared/ui/status-badge.tsx';
import { WaitButton } from '../handoff/choices.tsx';
import { HandoffStanding } from '../handoff/standing.tsx';
import { isChoosing } from '../handoff/target.ts';
import { Decision } from '../parts/decision.tsx';
import { PermissionPrompt } from '../parts/permission-prompt.tsx';
import { StopReason } from '../parts/stop-reason.tsx';
import { onwardTo } from '../route.ts';

interface Placement {
  overview: Overview;
  leading: boolean;
}

/** What can be done about the session from the list. */
function Footer({ session, handoff, proposal, ...placement }: Entry & Placement) {
  const href = sessionHref(session.key);
  if (proposal) {
    return (
      <footer class="card-foot">
        <p class="row">
          <ArrowRight />
          <span>
            <strong>{visible(proposal.title)}</strong>{' '}
            <span class="faint">proposed by {visible(proposal.proposer)}</span>
          </span>
        </p>
        <WaitButton session={session} handoff={handoff} />
        <Decision action={proposal} resumable held={isChoosing(session)} onAsked={onwardTo(href)} {...placement} />
      </footer>
    );
  }
  if (handoff) {
    return (
      <footer class="card-foot">
        <HandoffStanding handoff={handoff} />
        <a class="button plain" href={href}>
          Open the handoff
        </a>
      </footer>
    );
  }
  if (!waitFor(session)) return null;
  return (
    <footer class="card-foot">
      <p class="muted">No handoff is proposed.</p>
      <WaitButton session={session} />
    </footer>
  );
}

export function UrgentCard(props: Entry & Placement) {
  const { session, handoff, prompts, overview } = props;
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
        {!prompts.length &&
          (needsAttention(session) ? (
            <StopReason session={session} />
          ) : (
            <p class="truncate">{visible(handoff?.reason ?? '')}</p>
          ))}
      </a>
      {prompts.map((action) => (
        <PermissionPrompt key={action.id} action={action} overview={overview} />
      ))}
      <Footer {...props} />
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
