import type { Overview } from '../../../shared/api.ts';
import { visible } from '../../../shared/text.ts';
import { sessionHref } from '../../../shared/ui/console-links.ts';
import { Fields } from '../../../shared/ui/fields.tsx';
import { displayName, tokenCount } from '../../../shared/ui/format.ts';
import { ProblemNotice } from '../../../shared/ui/notice.tsx';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { StatusBadge, UnverifiedBadge } from '../../../shared/ui/status-badge.tsx';
import { Reading, TargetSelect } from '../handoff/choices.tsx';
import { isChoosing } from '../handoff/target.ts';
import { Decision } from '../parts/decision.tsx';
import { StopReason } from '../parts/stop-reason.tsx';
import { useSessionDetail } from '../relay/session-detail.ts';
import './group-card.css';
import type { Entry, Group } from '../../../shared/sessions/inbox.ts';

function Row({ session, handoff, overview }: Entry & { overview: Overview }) {
  const { data, problem } = useSessionDetail(session.key);
  const href = sessionHref(session.key);
  const name = displayName(session);
  const { transfer } = handoff ?? {};
  return (
    <li class="group-row">
      <a id={href} href={href}>
        <span class="row">
          <strong class="truncate">{name}</strong>
          {!session.verified && <UnverifiedBadge />}
          <span class="group-task truncate muted">{visible(session.task ?? '')}</span>
        </span>
        <span class="truncate faint">
          <code>{visible(session.active_model ?? '')}</code>
          {transfer && ` · carries ${tokenCount(transfer.tokens)} tokens`}
        </span>
      </a>
      {handoff && data.value && (
        <TargetSelect
          label={`Target for ${name}`}
          session={session}
          handoff={handoff}
          routes={data.value.routes}
          sources={overview.sources}
        />
      )}
      <Reading session={session} />
      {problem.value && <ProblemNotice problem={problem.value} />}
    </li>
  );
}

export function GroupCard({ action, rows, overview, leading }: Group & { overview: Overview; leading: boolean }) {
  // Rows stay where they are while the person goes through them.
  const place = ({ session }: Entry) => `${displayName(session)}\n${session.key}`;
  const sorted = rows.toSorted((a, b) => place(a).localeCompare(place(b)));
  const [first] = sorted;
  const editing = rows.some(({ session }) => isChoosing(session));
  return (
    <article class="card request group">
      <div class="card-body">
        <div class="row">
          <StatusBadge status="blocked" />
          <h2>{visible(action.title)}</h2>
          <RelativeTime at={action.created_at} />
        </div>
        {first && <StopReason session={first.session} />}
      </div>
      <ul class="rows">
        {sorted.map((row) => (
          <Row key={row.session.key} {...row} overview={overview} />
        ))}
      </ul>
      <details class="past-terms">
        <summary>Everything that this approves</summary>
        <Fields fields={action.fields} />
      </details>
      <footer class="card-foot">
        <Decision action={action} overview={overview} leading={leading} held={editing} resumable />
      </footer>
    </article>
  );
}
