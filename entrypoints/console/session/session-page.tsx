import { EyeOff, FileText, ListChecks } from 'lucide-preact';
import type { Overview } from '../../../shared/api.ts';
import { promptsOf } from '../../../shared/permissions/prompt.ts';
import type { SessionView } from '../../../shared/sessions/view.ts';
import { visible } from '../../../shared/text.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { jobHref, SESSIONS_HREF } from '../../../shared/ui/console-links.ts';
import { displayName } from '../../../shared/ui/format.ts';
import { ProblemNotice } from '../../../shared/ui/notice.tsx';
import { Pending } from '../../../shared/ui/states.tsx';
import { StatusBadge, UnverifiedBadge } from '../../../shared/ui/status-badge.tsx';
import { attempt } from '../../../shared/ui/toast.tsx';
import { HandoffCard } from '../handoff/handoff-card.tsx';
import { PermissionPrompt } from '../parts/permission-prompt.tsx';
import { relay } from '../relay/client.ts';
import { useSessionDetail } from '../relay/session-detail.ts';
import { onwardTo } from '../route.ts';
import { openOverlay } from '../shell/overlay.ts';
import { EventList } from './event-list.tsx';
import { RouteList } from './route-list.tsx';
import { Origin, Situation } from './situation.tsx';
import './session.css';
import { SessionFacts } from './session-facts.tsx';

function Heading({ session }: { session: SessionView }) {
  async function dismiss() {
    const onward = onwardTo(SESSIONS_HREF);
    if (await attempt(relay.dismiss(session.key))) onward();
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
      <div class="row wrap">
        {session.job_id && (
          <a class="button plain" href={jobHref(session.job_id)}>
            <ListChecks />
            Open its job
          </a>
        )}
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

export function SessionPage({ sessionKey, overview }: { sessionKey: string; overview: Overview }) {
  const { data, problem, reload } = useSessionDetail(sessionKey);
  const detail = data.value;
  if (!detail) return <Pending problem={problem.value} onRetry={reload} />;

  return (
    <div class="page">
      <Heading session={detail.session} />
      {problem.value && <ProblemNotice problem={problem.value} />}
      <div class="session-columns">
        <div>
          <Origin detail={detail} overview={overview} />
          <Situation detail={detail} overview={overview} />
          {promptsOf(overview.actions, sessionKey).map((action) => (
            <article key={action.id} class="card">
              <PermissionPrompt action={action} overview={overview} />
            </article>
          ))}
          <HandoffCard detail={detail} overview={overview} />
          <EventList events={detail.events} />
        </div>
        <div>
          <RouteList detail={detail} sources={overview.sources} />
          <SessionFacts session={detail.session} sources={overview.sources} />
        </div>
      </div>
    </div>
  );
}
