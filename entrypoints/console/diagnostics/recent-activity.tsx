import { useState } from 'preact/hooks';
import { visible } from '../../../shared/text.ts';
import { Badge } from '../../../shared/ui/badge.tsx';
import { Button } from '../../../shared/ui/button.tsx';
import { jobHref, WORKFLOWS_HREF } from '../../../shared/ui/console-links.ts';
import { sentenceCase } from '../../../shared/ui/format.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { Panel } from '../parts/panel.tsx';
import { relay } from '../relay/client.ts';
import { useLive } from '../relay/live.ts';

const COMPACT = 3;
const EXPANDED = 50;

export function RecentActivity() {
  const [expanded, setExpanded] = useState(false);
  const recent = useLive(
    () => relay.journal({ category: 'job', limit: EXPANDED }),
    ({ category }) => category === 'job',
  );
  const toggle = (recent.data.value?.length ?? 0) > COMPACT && (
    <Button look="quiet" onPress={() => setExpanded(!expanded)}>
      {expanded ? 'Hide activity' : 'View activity'}
    </Button>
  );
  return (
    <Panel title="Recent activity" aside={toggle}>
      <Loaded from={recent}>
        {(events) => (
          <div class="stack recent-activity">
            {!events.length && <p class="muted">No job has run yet.</p>}
            {events
              .slice(expanded ? 0 : -COMPACT)
              .toReversed()
              .map(({ id, kind, summary, at, data }) => (
                <a key={id} class="row" href={data?.job_id ? jobHref(String(data.job_id)) : WORKFLOWS_HREF}>
                  <Badge>{sentenceCase(kind)}</Badge>
                  <span class="truncate">{visible(summary)}</span>
                  <RelativeTime at={at} />
                </a>
              ))}
          </div>
        )}
      </Loaded>
    </Panel>
  );
}
