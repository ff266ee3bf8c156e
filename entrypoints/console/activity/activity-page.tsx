import { Bot, Check, X } from 'lucide-preact';
import type { Overview } from '../../../shared/api.ts';
import type { JournalEvent } from '../../../shared/events.ts';
import { visible } from '../../../shared/text.ts';
import { Badge } from '../../../shared/ui/badge.tsx';
import { CopyableCommand } from '../../../shared/ui/copy.tsx';
import { Empty } from '../../../shared/ui/states.tsx';
import { JournalList, JsonBlock } from '../parts/journal-list.tsx';

function headline({ kind, summary, data }: JournalEvent) {
  return (
    <>
      <code class="truncate">{visible(kind)}</code>
      <span class="row">
        <Badge tone={data?.ok ? 'good' : 'danger'} icon={data?.ok ? Check : X}>
          {data?.ok ? 'OK' : 'Refused'}
        </Badge>
        <span class="truncate muted">{visible(summary)}</span>
      </span>
    </>
  );
}

function detail({ data }: JournalEvent) {
  return (
    <>
      <JsonBlock title="Input" value={data?.input} />
      <JsonBlock title={typeof data?.ms === 'number' ? `Output, after ${data.ms} ms` : 'Output'} value={data?.output} />
    </>
  );
}

export function ActivityPage({ overview }: { overview: Overview }) {
  const empty = (
    <Empty icon={Bot} title="No tool has been called yet">
      <p>Hand this page to a browser agent, or make a call yourself:</p>
      <CopyableCommand command={`${overview.command} tool get_session`} />
    </Empty>
  );
  return (
    <div class="page">
      <header class="page-head">
        <div>
          <h1>Agent activity</h1>
          <p class="muted">Every tool call, newest first. Open one to see what went in and what came out.</p>
        </div>
      </header>
      <JournalList category="tool" overview={overview} empty={empty} headline={headline} detail={detail} />
    </div>
  );
}
