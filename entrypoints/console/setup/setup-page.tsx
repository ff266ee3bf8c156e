import { useState } from 'preact/hooks';
import type { Overview } from '../../../shared/api.ts';
import type { BridgeStatus } from '../../../shared/jobs/api.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { NewJob } from '../jobs/new-job.tsx';
import { ActionRow } from '../parts/action-row.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { PageHead } from '../parts/page-head.tsx';
import { Steps, useSteps } from '../parts/steps.tsx';
import { useBridgeStatus } from '../relay/bridge.ts';
import { LoginStep, ProfileStep, ProviderStep } from './provider-steps.tsx';
import './setup.css';
import { ToolsStep } from './tools-step.tsx';

const NAMES = ['Provider', 'Login', 'Profile', 'Tools'];

export interface SetupProps {
  status: BridgeStatus;
  overview: Overview;
  reload(): Promise<void>;
}

function Wizard(props: SetupProps) {
  const { profiles } = props.status;
  const steps = useSteps();
  const [worker, setWorker] = useState<string>(profiles[0]?.worker ?? '');
  const [picked, setPicked] = useState<string>();
  const profile =
    profiles.find(({ name }) => name === picked) ?? profiles.find((one) => one.worker === worker) ?? profiles[0];
  const next = NAMES[steps.current + 1];
  return (
    <section class="card setup">
      <div class="card-body">
        <Steps names={NAMES} {...steps} />
        {steps.current === 0 && <ProviderStep {...props} worker={worker} onPick={setWorker} />}
        {steps.current === 1 && <LoginStep {...props} worker={worker} />}
        {steps.current === 2 && profile && <ProfileStep {...props} profile={profile} onPick={setPicked} />}
        {steps.current === 3 && <ToolsStep {...props} profile={profile?.name ?? 'default'} />}
      </div>
      <ActionRow>
        {steps.current > 0 && <Button onPress={() => steps.open(steps.current - 1)}>Back</Button>}
        {steps.current >= 2 && <NewJob {...props} label="Start a job" profile={profile?.name} leading={!next} />}
        {next && (
          <Button look="primary" onPress={() => steps.open(steps.current + 1)}>
            Continue to {next.toLowerCase()}
          </Button>
        )}
      </ActionRow>
    </section>
  );
}

export function SetupPage({ overview }: { overview: Overview }) {
  const resource = useBridgeStatus();
  return (
    <div class="page">
      <PageHead
        title="Providers & setup"
        about="From an installed CLI to a first job. Nothing here takes a credential."
      />
      <Loaded from={resource}>
        {(status) => <Wizard status={status} overview={overview} reload={resource.reload} />}
      </Loaded>
    </div>
  );
}
