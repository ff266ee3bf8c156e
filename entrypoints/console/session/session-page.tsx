import { EyeOff, FileText } from 'lucide-preact';
import type { Overview, SessionDetail } from '../../../shared/api.ts';
import { needsAttention } from '../../../shared/sessions/attention.ts';
import type { SessionView } from '../../../shared/sessions/view.ts';
import { visible } from '../../../shared/text.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { displayName } from '../../../shared/ui/format.ts';
import { STATUS_LOOK, StatusBadge, UnverifiedBadge } from '../../../shared/ui/status-badge.tsx';
import { HandoffCard } from '../handoff/handoff-card.tsx';
import { Notice, ProblemNotice } from '../parts/notice.tsx';
import { Pending } from '../parts/states.tsx';
import { StopReason } from '../parts/stop-reason.tsx';
import { attempt } from '../parts/toast.tsx';
import { relay } from '../relay/client.ts';
import { useDeadlines, useLive } from '../relay/live.ts';
import { go, SESSIONS_HREF, sessionHref } from '../route.ts';
import { openOverlay } from '../shell/overlay.ts';
import { EventList } from './event-list.tsx';
import { RouteList } from './route-list.tsx';
import './session.css';
import { SessionFacts } from './session-facts.tsx';

function Heading({ session }: { session: SessionView }) {
  async function dismiss() {
    if (await attempt(relay.dismiss(session.key))) go(SESSIONS_HREF);
  }
  return (
    <header class="page-head">
      <div>
        <div class="row wrap">
          <h1>{displayName(session)}</h1>
          <StatusBadge status={session.status} />
          {!session.verified && <UnverifiedBadge />}
        </div>
        {session.task && <p class="muted">{visible(session.task)}</p>}
      </div>
      <div class="row">
        <Button onPress={() => openOverlay('report')}>
          <FileText />
          Incident report
        </Button>
        <Button look="quiet" label="Dismiss until it does something again" onPress={dismiss}>
          <EyeOff />
          Dismiss
        </Button>
      </div>
    </header>
  );
}

function Situation({ session, advice }: SessionDetail) {
  const { tone, icon } = STATUS_LOOK[session.status];
  if (session.continued_in) {
    return (
      <Notice tone={tone} icon={icon}>
        <p>
          This conversation <a href={sessionHref(session.continued_in)}>continues in another session</a>.
        </p>
      </Notice>
    );
  }
  if (!needsAttention(session) && session.status !== 'retrying') return null;
  return (
    <Notice tone={tone} icon={icon}>
      <StopReason session={session} />
      {advice && !advice.target && <p class="advice">{visible(advice.message)}</p>}
    </Notice>
  );
}

export function SessionPage({ sessionKey, overview }: { sessionKey: string; overview: Overview }) {
  const { data, problem, reload } = useLive(
    () => relay.session(sessionKey),
    // Another session's block can cool the routes of this one.
    ({ session_key, kind }) => session_key === sessionKey || kind === 'blocked' || kind === 'unblocked',
  );
  const detail = data.value;
  const cooldowns = detail?.routes.map((route) => route.cooldown_until) ?? [];
  useDeadlines([detail?.session.resets_at, detail?.handoff?.expires_at, ...cooldowns], reload);
  if (!detail) return <Pending problem={problem.value} onRetry={reload} />;

  return (
    <div class="page">
      <Heading session={detail.session} />
      {problem.value && <ProblemNotice problem={problem.value} />}
      <div class="session-columns">
        <div>
          <Situation {...detail} />
          <HandoffCard detail={detail} overview={overview} />
          <EventList events={detail.events} />
        </div>
        <div>
          <RouteList detail={detail} />
          <SessionFacts session={detail.session} />
        </div>
      </div>
    </div>
  );
}
