import { ChevronLeft, ChevronRight } from 'lucide-preact';
import { visible } from '../../../shared/text.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { jobHref } from '../../../shared/ui/console-links.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import type { JobPage } from '../relay/bridge.ts';
import { JobBadge } from './job-look.tsx';

const KINDS = { agent: 'Coding', inference: 'Completion', channel: 'Host' };

interface Props extends JobPage {
  isFirst: boolean;
  selected: string | null;
  /** With the cursor of the older page, or with null for the newer one. */
  onTurn(older: string | null): Promise<void>;
}

export function Queue({ jobs, next, isFirst, selected, onTurn }: Props) {
  return (
    <nav class="card queue" aria-label="Queue">
      <div key={isFirst || jobs[0]?.id} class="rows">
        {jobs.map((job) => (
          <a key={job.id} href={jobHref(job.id)} aria-current={job.id === selected && 'true'}>
            <strong class="truncate">{visible(job.title)}</strong>
            <span class="row faint">
              <JobBadge job={job} />
              <span class="truncate">
                {KINDS[job.mode]} · {job.profile}
              </span>
              <RelativeTime at={job.retryAt ?? job.created_at} />
            </span>
          </a>
        ))}
      </div>
      {(next || !isFirst) && (
        <footer class="card-foot row">
          <Button look="quiet" disabled={isFirst} onPress={() => onTurn(null)}>
            <ChevronLeft />
            Newer
          </Button>
          <Button look="quiet" disabled={!next} onPress={() => onTurn(next)}>
            Older
            <ChevronRight />
          </Button>
        </footer>
      )}
    </nav>
  );
}
