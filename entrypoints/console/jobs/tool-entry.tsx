import { ChevronRight } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { ToolCall } from '../../../shared/jobs/tool-calls.ts';
import { label, visible } from '../../../shared/text.ts';
import { Badge } from '../../../shared/ui/badge.tsx';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { JsonBlock } from '../parts/journal-list.tsx';
import { JobBadge } from './job-look.tsx';

interface Props {
  call: ToolCall;
  subject: string;
  children: ComponentChildren;
}

/** One call of a tool. Its detail is built only once it is opened. */
export function ToolEntry({ call: { tool, status, at, records }, subject, children }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <details class="tool-entry" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary class="row">
        <ChevronRight />
        <strong class="truncate">{visible(tool)}</strong>
        <code class="truncate muted">{visible(label(subject))}</code>
        {status === 'denied' ? (
          <Badge tone="warning">Denied</Badge>
        ) : (
          <JobBadge job={{ status: status === 'started' ? 'running' : status }} />
        )}
        <RelativeTime at={at} />
      </summary>
      {open && (
        <div class="stack">
          {status === 'interrupted' && <p class="muted">No result was seen, so it may or may not have taken effect.</p>}
          {children}
          <details class="fold">
            <summary>Advanced record</summary>
            <JsonBlock title="Record" value={records} />
          </details>
        </div>
      )}
    </details>
  );
}
