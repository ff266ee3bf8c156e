import { mayAdminister } from '../../../shared/jobs/abilities.ts';
import type { ProfileStatus } from '../../../shared/jobs/api.ts';
import { Badge } from '../../../shared/ui/badge.tsx';
import { Button } from '../../../shared/ui/button.tsx';
import { jobHref } from '../../../shared/ui/console-links.ts';
import { ProblemNotice } from '../../../shared/ui/notice.tsx';
import { AdmissionCard } from '../parts/admission-card.tsx';
import { useAdmission } from '../relay/admission.ts';
import { bridge, IMAGE_PROBES, movesAJob } from '../relay/bridge.ts';
import { useLive } from '../relay/live.ts';
import type { SetupProps } from './setup-page.tsx';

const LOOKS = {
  none: { children: 'Not checked', tone: 'neutral' },
  running: { children: 'Checking', tone: 'info' },
  verified: { children: 'Verified', tone: 'good' },
  failed: { children: 'Failed', tone: 'danger' },
} as const;

export function ImageCheck({ status, overview, profile: { name } }: SetupProps & { profile: ProfileStatus }) {
  const { data, problem } = useLive(bridge.imageProbes, movesAJob);
  const admission = useAdmission();
  const probe = data.value?.find(({ profile }) => profile === name);
  return (
    <section class="stack image-check" aria-label="Image input">
      <div class="row">
        <h2>Image input</h2>
        {data.value && <Badge {...LOOKS[probe?.status ?? 'none']} />}
      </div>
      <p class="muted">
        The check spends one completion to show the model a generated picture. Text jobs do not depend on it.{' '}
        {probe && <a href={jobHref(probe.job_id)}>Open its job</a>}
      </p>
      {problem.value && <ProblemNotice problem={problem.value} />}
      {mayAdminister(status.caller) && (
        <div>
          <Button
            disabled={probe?.status === 'running'}
            onPress={() => admission.submit(IMAGE_PROBES, { profile: name })}
          >
            Check image input
          </Button>
        </div>
      )}
      <AdmissionCard admission={admission} overview={overview} profiles={[name]} />
    </section>
  );
}
