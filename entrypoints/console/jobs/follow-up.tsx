import { useState } from 'preact/hooks';
import { FINISHED } from '../../../shared/jobs/job.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { AdmissionCard } from '../parts/admission-card.tsx';
import { useAdmission } from '../relay/admission.ts';
import { jobPath } from '../relay/bridge.ts';
import type { JobProps } from './job-pane.tsx';

export function FollowUp({ job, overview }: JobProps) {
  const [text, setText] = useState('');
  const admission = useAdmission();

  async function send() {
    if (await admission.submit(jobPath(job.id, 'messages'), { text })) setText('');
  }

  return (
    <div class="stack">
      <textarea
        aria-label="Follow-up"
        placeholder="Add to this job's instructions"
        rows={2}
        readOnly={admission.busy}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <div class="row wrap">
        <Button disabled={!text.trim()} onPress={send}>
          Send follow-up
        </Button>
        <span class="faint">
          {FINISHED.includes(job.status) ? 'It starts the job again.' : "It waits for the job's next attempt."}
        </span>
      </div>
      <AdmissionCard admission={admission} overview={overview} profiles={[job.profile]} />
    </div>
  );
}
