import type { Overview } from '../../../shared/api.ts';
import type { BridgeStatus, JobDetail } from '../../../shared/jobs/api.ts';
import { visible } from '../../../shared/text.ts';
import { agentName } from '../../../shared/ui/format.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { Tabs } from '../parts/tabs.tsx';
import { useJob } from '../relay/job.ts';
import { Conversation } from './conversation.tsx';
import { JobControls } from './job-controls.tsx';
import { JobBadge, MODE_NAMES } from './job-look.tsx';
import { JobSituation } from './job-situation.tsx';
import { ToolActivity, ToolFiles } from './tool-tabs.tsx';

export interface JobProps {
  job: JobDetail;
  overview: Overview;
  /** Until it is known, nothing that needs a scope is offered. */
  caller: BridgeStatus['caller'] | undefined;
}

function Heading({ job, overview }: JobProps) {
  const worker = job.mode !== 'channel' && agentName(overview.sources, job.route.worker);
  return (
    <header class="job-head">
      <div class="row">
        <h2>{visible(job.title)}</h2>
        <JobBadge job={job} />
      </div>
      <p class="muted">
        {[MODE_NAMES[job.mode], worker, `profile ${job.profile}`].filter(Boolean).join(' · ')} · created{' '}
        <RelativeTime at={job.created_at} />
      </p>
    </header>
  );
}

export function JobPane({ id, ...around }: Omit<JobProps, 'job'> & { id: string }) {
  return (
    <Loaded from={useJob(id)}>
      {(job) => (
        <article class="stack job" aria-label="Job">
          <Heading job={job} {...around} />
          <JobControls job={job} {...around} />
          <JobSituation job={job} {...around} />
          <Tabs
            label="Job"
            panels={{
              Conversation: <Conversation job={job} {...around} />,
              Activity: <ToolActivity job={job} />,
              Files: <ToolFiles job={job} />,
            }}
          />
        </article>
      )}
    </Loaded>
  );
}
