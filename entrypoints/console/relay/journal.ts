import { useSignal } from '@preact/signals';
import type { JournalQuery } from '../../../shared/client/connection.ts';
import type { JournalEvent } from '../../../shared/events.ts';
import { relay } from './client.ts';
import { useLive } from './live.ts';

const PAGE = 100;

interface Pages {
  /** Oldest first, with no gaps. */
  events: JournalEvent[];
  hasOlder: boolean;
}

/** What is already shown stays, unless so much has happened that the newest page no longer touches it. */
function withNewest(known: Pages | undefined, page: JournalEvent[]): Pages {
  const overlap = known?.events.findIndex((event) => event.id === page[0]?.id) ?? -1;
  if (!known || overlap < 0) return { events: page, hasOlder: page.length === PAGE };
  return { ...known, events: [...known.events.slice(0, overlap), ...page] };
}

/** One category of the journal: live at its new end, and paged at its old one. */
export function useJournal(category: JournalQuery['category']) {
  const pages = useSignal<Pages | undefined>(undefined);
  const { problem, reload } = useLive(
    async () => {
      const page = await relay.journal({ category, limit: PAGE });
      pages.value = withNewest(pages.peek(), page);
    },
    (event) => event.category === category,
  );

  async function loadOlder() {
    const before = pages.peek()?.events[0]?.id;
    const page = await relay.journal({ category, limit: PAGE, before });
    const events = pages.peek()?.events ?? [];
    if (events[0]?.id === before) pages.value = { events: [...page, ...events], hasOlder: page.length === PAGE };
  }

  return { pages: pages.value, problem: problem.value, reload, loadOlder };
}
