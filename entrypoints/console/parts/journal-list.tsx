import { ChevronRight } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Overview } from '../../../shared/api.ts';
import type { JournalQuery } from '../../../shared/client/connection.ts';
import type { JournalEvent } from '../../../shared/events.ts';
import { visible } from '../../../shared/text.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { DECK_HREF, deckHref, jobHref, sessionHref, WORKFLOWS_HREF } from '../../../shared/ui/console-links.ts';
import { CopyButton } from '../../../shared/ui/copy.tsx';
import { displayName } from '../../../shared/ui/format.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { useJournal } from '../relay/journal.ts';
import './journal-list.css';
import { ProblemNotice } from '../../../shared/ui/notice.tsx';
import { Pending } from '../../../shared/ui/states.tsx';
import { attempt } from '../../../shared/ui/toast.tsx';

interface Props {
  category: JournalQuery['category'];
  overview: Overview;
  empty: ComponentChildren;
  headline(event: JournalEvent): ComponentChildren;
  detail(event: JournalEvent): ComponentChildren;
}

export function JsonBlock({ title, value }: { title: string; value: unknown }) {
  const text = JSON.stringify(value ?? null, null, 2);
  return (
    <figure class="json-block">
      <figcaption>
        {title}
        <CopyButton text={text} label={`Copy ${title.toLowerCase()}`} iconOnly />
      </figcaption>
      <pre>{visible(text)}</pre>
    </figure>
  );
}

/** An event's `session_key` may also name a job, a workflow's run, a chat or an action. */
function placeOf(key: string): [words: string, href: string] {
  const [kind, id = ''] = key.split(':');
  if (kind === 'job') return ['Open the job', jobHref(id)];
  if (kind === 'run') return ['Open the workflows', WORKFLOWS_HREF];
  if (kind === 'chat') return ['Open the chat', DECK_HREF];
  if (kind === 'action') return ['Open the actions', deckHref('actions')];
  return ['Open the session', sessionHref(key)];
}

function Entry({ event, overview, headline, detail }: Props & { event: JournalEvent }) {
  const [open, setOpen] = useState(false);
  const session = overview.sessions.find(({ key }) => key === event.session_key);
  const [words, href] = event.session_key ? placeOf(event.session_key) : [];
  return (
    <details class="entry" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <ChevronRight />
        {headline(event)}
        <span class="entry-origin truncate faint">
          {session && `${displayName(session)} · `}
          {visible(event.actor)}
        </span>
        <RelativeTime at={event.at} />
      </summary>
      {open && (
        <div class="entry-detail">
          <div>{detail(event)}</div>
          <p class="faint">
            Event {event.id} · {visible(event.actor)} · {event.at}
            {href && ' · '}
            {href && <a href={href}>{words}</a>}
          </p>
        </div>
      )}
    </details>
  );
}

/** A category of the journal, newest first, each entry opening to its detail. */
export function JournalList(props: Props) {
  const { pages, problem, reload, loadOlder } = useJournal(props.category);
  if (!pages) return <Pending problem={problem} onRetry={reload} />;
  if (!pages.events.length) return <>{props.empty}</>;
  return (
    <>
      {problem && <ProblemNotice problem={problem} />}
      <div class="card rows">
        {pages.events.toReversed().map((event) => (
          <Entry key={event.id} event={event} {...props} />
        ))}
      </div>
      {pages.hasOlder && <Button onPress={() => attempt(loadOlder())}>Show older</Button>}
    </>
  );
}
