import { CornerDownRight } from 'lucide-preact';
import type { Overview, SessionDetail } from '../../../shared/api.ts';
import { isWaiting } from '../../../shared/handoffs/choice.ts';
import { needsAttention } from '../../../shared/sessions/attention.ts';
import type { SessionView } from '../../../shared/sessions/view.ts';
import { visible } from '../../../shared/text.ts';
import { sessionHref } from '../../../shared/ui/console-links.ts';
import { CopyableCommand } from '../../../shared/ui/copy.tsx';
import { agentName } from '../../../shared/ui/format.ts';
import { Notice } from '../../../shared/ui/notice.tsx';
import { STATUS_LOOK } from '../../../shared/ui/status-badge.tsx';
import { WaitButton } from '../handoff/choices.tsx';
import { StopReason } from '../parts/stop-reason.tsx';

interface Props {
  detail: SessionDetail;
  overview: Overview;
}

function whereabouts(session: SessionView | undefined, { sources }: Overview): string {
  if (!session) return 'another session';
  const model = session.active_model ? ` on ${visible(session.active_model)}` : '';
  return `a session of ${agentName(sources, session.source)}${model}`;
}

/** Links a successor back to the session that it took over from. */
export function Origin({ detail, overview }: Props) {
  const origin = overview.sessions.find(({ continued_in }) => continued_in === detail.session.key);
  if (!origin) return null;
  return (
    <Notice icon={CornerDownRight}>
      <p>
        This conversation began in <a href={sessionHref(origin.key)}>{whereabouts(origin, overview)}</a>.
      </p>
    </Notice>
  );
}

/** Why the session is not at work: it has stopped, or its conversation has moved. */
export function Situation({ detail, overview }: Props) {
  const { session, advice, handoff } = detail;
  const { tone, icon } = STATUS_LOOK[session.status];
  if (session.continued_in) {
    const successor = overview.sessions.find(({ key }) => key === session.continued_in);
    const where = whereabouts(successor, overview);
    return (
      <Notice tone={tone} icon={icon}>
        <p>
          {/* A successor has no page until it has written something. */}
          This conversation continues in {successor ? <a href={sessionHref(successor.key)}>{where}</a> : where}.
          {handoff && ' To work here again, stop that one and run:'}
        </p>
        {handoff && <CopyableCommand command={`${overview.command} reject ${handoff.id}`} />}
      </Notice>
    );
  }
  if (!needsAttention(session) && session.status !== 'retrying') return null;
  return (
    <Notice tone={tone} icon={icon}>
      <div class="situation">
        <StopReason session={session} />
        <WaitButton session={session} handoff={handoff} />
      </div>
      {advice && !advice.target && !isWaiting(handoff) && <p class="advice">{visible(advice.message)}</p>}
    </Notice>
  );
}
