import { useState } from 'preact/hooks';
import type { Entry } from '../../../shared/sessions/inbox.ts';
import type { SessionView } from '../../../shared/sessions/view.ts';
import { visible } from '../../../shared/text.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { sessionHref } from '../../../shared/ui/console-links.ts';
import { displayName } from '../../../shared/ui/format.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { StatusBadge, UnverifiedBadge } from '../../../shared/ui/status-badge.tsx';
import { HandoffStanding } from '../handoff/standing.tsx';
import { ContextMeter } from '../parts/context-meter.tsx';

const ROWS_PER_PAGE = 25;

function matches({ id, workdir, task, active_model, source, status }: SessionView, filter: string): boolean {
  return [id, workdir, task, active_model, source, status].join(' ').toLowerCase().includes(filter);
}

function Row({ session, handoff }: Entry) {
  const href = sessionHref(session.key);
  const remark = session.status === 'retrying' ? session.detail : session.task;
  return (
    <a id={href} class="session-row" href={href}>
      <StatusBadge status={session.status} />
      <span class="row">
        <strong class="truncate">{displayName(session)}</strong>
        {!session.verified && <UnverifiedBadge />}
        {handoff ? (
          <HandoffStanding handoff={handoff} />
        ) : (
          <span class="session-remark truncate muted">{visible(remark ?? '')}</span>
        )}
      </span>
      <code class="truncate muted">{visible(session.active_model ?? '')}</code>
      <span class="session-context">{session.context_tokens !== null && <ContextMeter session={session} />}</span>
      <RelativeTime at={session.updated_at} />
    </a>
  );
}

export function SessionTable({ entries, title }: { entries: Entry[]; title: string }) {
  const [filter, setFilter] = useState('');
  const [limit, setLimit] = useState(ROWS_PER_PAGE);
  if (!entries.length && !filter) return null;
  const found = entries.filter(({ session }) => matches(session, filter.trim().toLowerCase()));
  return (
    <section class="stack">
      <header class="section-head">
        <h2>
          {title} <span class="faint">{found.length}</span>
        </h2>
        <input
          type="search"
          aria-label="Filter sessions"
          aria-keyshortcuts="/"
          placeholder="Filter"
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      </header>
      <div class="card rows">
        {found.slice(0, limit).map((entry) => (
          <Row key={entry.session.key} {...entry} />
        ))}
        {!found.length && <p class="empty muted">No session matches the filter.</p>}
      </div>
      {found.length > limit && (
        <Button onPress={() => setLimit(limit + ROWS_PER_PAGE)}>Show more ({found.length - limit})</Button>
      )}
    </section>
  );
}
