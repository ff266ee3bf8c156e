import { Ban, Download, Pause, Play, RotateCcw } from 'lucide-preact';
import { verbsOpenTo } from '../../../shared/jobs/abilities.ts';
import type { Verb } from '../../../shared/jobs/transitions.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { download } from '../../../shared/ui/download.ts';
import { attempt } from '../../../shared/ui/toast.tsx';
import { AdmissionCard } from '../parts/admission-card.tsx';
import { useAdmission } from '../relay/admission.ts';
import { bridge, jobPath } from '../relay/bridge.ts';
import type { JobProps } from './job-pane.tsx';

const VERB_LOOKS = {
  pause: { word: 'Pause', Icon: Pause },
  resume: { word: 'Resume', Icon: Play },
  cancel: { word: 'Cancel job', Icon: Ban },
  retry: { word: 'Retry', Icon: RotateCcw },
};

async function exportAudit(id: string): Promise<void> {
  download(`${id}-audit.json`, JSON.stringify(await bridge.audit(id), null, 2));
}

export function JobControls({ job, overview, caller }: JobProps) {
  const admission = useAdmission();

  function button(verb: Verb) {
    const { word, Icon } = VERB_LOOKS[verb];
    const stops = verb === 'pause' || verb === 'cancel';
    const press = () => (stops ? attempt(bridge.stop(job.id, verb)) : admission.submit(jobPath(job.id, verb)));
    return (
      <Button key={verb} disabled={!stops && admission.busy} onPress={press}>
        <Icon />
        {word}
      </Button>
    );
  }

  return (
    <>
      <div class="row wrap">
        {caller && verbsOpenTo(caller, job).map(button)}
        <Button onPress={() => attempt(exportAudit(job.id))}>
          <Download />
          Export audit
        </Button>
      </div>
      <AdmissionCard admission={admission} overview={overview} profiles={[job.profile]} />
    </>
  );
}
