import { useState } from 'preact/hooks';
import type { JournalEvent } from '../../../shared/events.ts';
import { visible } from '../../../shared/text.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { sentenceCase } from '../../../shared/ui/format.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { toneOf } from '../parts/event-tone.ts';

const SHOWN_AT_FIRST = 12;

export function EventList({ events }: { events: JournalEvent[] }) {
  const [showAll, setShowAll] = useState(false);
  const shown = (showAll ? events : events.slice(-SHOWN_AT_FIRST)).toReversed();
  return (
    <section class="card" aria-label="Events">
      <header class="card-head">
        <h2>Events</h2>
        {events.length > SHOWN_AT_FIRST && (
          <Button look="quiet" onPress={() => setShowAll(!showAll)}>
            {showAll ? 'Show fewer' : `Show the last ${events.length}`}
          </Button>
        )}
      </header>
      {shown.length ? (
        <ol class="events">
          {shown.map((event) => (
            <li key={event.id} data-tone={toneOf(event)}>
              <span class="event-kind truncate">{visible(sentenceCase(event.kind))}</span>
              <span class="event-summary muted">{visible(event.summary)}</span>
              <RelativeTime at={event.at} />
            </li>
          ))}
        </ol>
      ) : (
        <p class="card-body muted">Nothing has happened in this session yet.</p>
      )}
    </section>
  );
}
