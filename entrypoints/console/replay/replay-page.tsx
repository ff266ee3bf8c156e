import { History } from 'lucide-preact';
import type { Overview } from '../../../shared/api.ts';
import type { JournalEvent } from '../../../shared/events.ts';
import { visible } from '../../../shared/text.ts';
import { Badge } from '../../../shared/ui/badge.tsx';
import { CopyableCommand } from '../../../shared/ui/copy.tsx';
import { sentenceCase } from '../../../shared/ui/format.ts';
import { Empty } from '../../../shared/ui/states.tsx';
import { toneOf } from '../parts/event-tone.ts';
import { JournalList, JsonBlock } from '../parts/journal-list.tsx';

function headline(event: JournalEvent) {
  return (
    <>
      <Badge tone={toneOf(event)}>{sentenceCase(event.kind)}</Badge>
      <span class="truncate">{visible(event.summary)}</span>
    </>
  );
}

function detail({ summary, data }: JournalEvent) {
  return <JsonBlock title="Record" value={{ summary, ...data }} />;
}

export function ReplayPage({ overview }: { overview: Overview }) {
  const empty = (
    <Empty icon={History} title="Nothing has been decided yet">
      <p>Proposals, approvals and refusals are recorded here. To see whether a session needs one:</p>
      <CopyableCommand command={`${overview.command} status`} />
    </Empty>
  );
  return (
    <div class="page">
      <header class="page-head">
        <div>
          <h1>Replay</h1>
          <p class="muted">Who proposed, approved and ran what, newest first, as the relay recorded it.</p>
        </div>
      </header>
      <JournalList category="decision" overview={overview} empty={empty} headline={headline} detail={detail} />
    </div>
  );
}
