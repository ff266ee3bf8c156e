import { ArrowLeft, ListChecks, MousePointerClick } from 'lucide-preact';
import { useState } from 'preact/hooks';
import type { Overview } from '../../../shared/api.ts';
import { JOBS_HREF } from '../../../shared/ui/console-links.ts';
import { CopyableCommand } from '../../../shared/ui/copy.tsx';
import { Empty } from '../../../shared/ui/states.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { PageHead } from '../parts/page-head.tsx';
import { bridge, movesAJob, useBridgeStatus } from '../relay/bridge.ts';
import { useLive } from '../relay/live.ts';
import { JobPane } from './job-pane.tsx';
import './jobs.css';
import { NewJob } from './new-job.tsx';
import { Queue } from './queue.tsx';

const PAGE = 25;

export function JobsPage({ overview, selected }: { overview: Overview; selected: string | null }) {
  const status = useBridgeStatus().data.value;
  // The `after` of each page from the second to the one shown. It is changed in place, as `useLive` keeps its loader.
  const [cursors] = useState<string[]>([]);
  const page = useLive(
    async () => ({ isFirst: !cursors.length, ...(await bridge.jobs(PAGE, cursors.at(-1))) }),
    movesAJob,
  );

  function turnTo(older: string | null): Promise<void> {
    if (!older) cursors.pop();
    else if (older !== cursors.at(-1)) cursors.push(older);
    return page.reload();
  }

  return (
    <div class="page jobs" data-open={selected !== null}>
      <PageHead title="Jobs" about="Work that the relay runs for you. A limit parks a job; it does not fail it.">
        {status && <NewJob status={status} overview={overview} label="New job" />}
      </PageHead>
      <Loaded from={page}>
        {(shown) =>
          shown.jobs.length || selected ? (
            <div class="job-columns">
              <Queue {...shown} selected={selected} onTurn={turnTo} />
              <div class="stack job-pane">
                <a class="button quiet back" href={JOBS_HREF}>
                  <ArrowLeft />
                  Back to jobs
                </a>
                {selected ? (
                  <JobPane key={selected} id={selected} overview={overview} caller={status?.caller} />
                ) : (
                  <Empty icon={MousePointerClick} title="Choose a job">
                    <p>Its conversation, commands and files appear here.</p>
                  </Empty>
                )}
              </div>
            </div>
          ) : (
            <Empty icon={ListChecks} title="No jobs yet">
              <p>Jobs, workflow steps and API completions all queue here. To start one from a terminal:</p>
              <CopyableCommand command={`${overview.command} job run "Fix the failing test"`} />
            </Empty>
          )
        }
      </Loaded>
    </div>
  );
}
