import { Plus, X } from 'lucide-preact';
import { useState } from 'preact/hooks';
import type { Overview } from '../../../shared/api.ts';
import { mayStart, maySubmit } from '../../../shared/jobs/abilities.ts';
import type { BridgeStatus } from '../../../shared/jobs/api.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { jobHref } from '../../../shared/ui/console-links.ts';
import { Dialog } from '../../../shared/ui/dialog.tsx';
import { AdmissionCard } from '../parts/admission-card.tsx';
import { Steps, useSteps } from '../parts/steps.tsx';
import { useAdmission } from '../relay/admission.ts';
import { go } from '../route.ts';
import './new-job.css';
import { type Draft, ExecutionStep, ReviewStep, TaskStep } from './new-job-steps.tsx';

const NAMES = ['Task', 'Execution', 'Review'];
const BODIES = [TaskStep, ExecutionStep, ReviewStep];

interface Props {
  status: BridgeStatus;
  overview: Overview;
  label: string;
  profile?: string;
  /** Whether the button has the page's accent. */
  leading?: boolean;
}

/** The button and its dialog. The draft lives here, so closing the dialog by mistake loses nothing. */
export function NewJob({ status, overview, label, profile = 'default', leading = true }: Props) {
  const [isOpen, setOpen] = useState(false);
  const [typed, setTyped] = useState<Partial<Draft>>({});
  const steps = useSteps();
  const admission = useAdmission();
  if (!maySubmit(status.caller)) return null;

  const wanted: Draft = { prompt: '', title: '', profile, mode: 'agent', ...typed };
  const draft: Draft = mayStart(status.caller, wanted.mode, wanted.profile) ? wanted : { ...wanted, mode: 'inference' };
  const Body = BODIES[steps.current] ?? TaskStep;
  const isBlank = !draft.prompt.trim();
  const close = () => setOpen(false);

  async function queue() {
    const job = await admission.submit<{ id: string }>('jobs', draft);
    if (!job) return;
    close();
    setTyped({});
    steps.open(0);
    go(jobHref(job.id));
  }

  const form = (
    <>
      <div class="card-body">
        <Steps names={NAMES} {...steps} />
        <Body draft={draft} status={status} overview={overview} change={(part) => setTyped({ ...typed, ...part })} />
        <AdmissionCard admission={admission} overview={overview} />
      </div>
      <footer class="card-foot row">
        {steps.current > 0 && <Button onPress={() => steps.open(steps.current - 1)}>Back</Button>}
        {Body === ReviewStep ? (
          <Button key="queue" look="primary" disabled={isBlank || admission.busy} onPress={queue}>
            Queue job
          </Button>
        ) : (
          <Button key="next" look="primary" disabled={isBlank} onPress={() => steps.open(steps.current + 1)}>
            Continue
          </Button>
        )}
      </footer>
    </>
  );

  return (
    <>
      <Button look={leading ? 'primary' : 'plain'} onPress={() => setOpen(true)}>
        <Plus />
        {label}
      </Button>
      {isOpen && (
        <Dialog label="New job" class="new-job" onClose={close}>
          <header class="card-head">
            <h2>New job</h2>
            <Button look="quiet" label="Close" onPress={close}>
              <X />
            </Button>
          </header>
          {admission.action_id ? (
            <div class="card-body">
              <AdmissionCard admission={admission} overview={overview} profiles={[draft.profile]} />
            </div>
          ) : (
            form
          )}
        </Dialog>
      )}
    </>
  );
}
