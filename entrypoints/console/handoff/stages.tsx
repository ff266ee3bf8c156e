import { Check } from 'lucide-preact';
import type { HandoffStatus, HandoffView } from '../../../shared/handoffs/handoff.ts';
import { launchedWord } from './standing.tsx';

const STAGES_DONE: Partial<Record<HandoffStatus, number>> = {
  pending_approval: 1,
  approved: 2,
  executed: 3,
  scheduled: 3,
  launched: 4,
  verified: 5,
};

function stagesOf({ status, when, plan }: HandoffView): string[] {
  const waits = status === 'scheduled' || (when === 'at_reset' && status !== 'executed');
  return ['Proposed', 'Approved', waits ? 'Scheduled' : 'Executed', launchedWord(plan), 'Verified'];
}

export function Stages({ handoff }: { handoff: HandoffView }) {
  const done = STAGES_DONE[handoff.status];
  if (!done) return null;
  return (
    <ol class="stages" aria-label="Stages">
      {stagesOf(handoff).map((stage, index) => (
        <li key={stage} data-done={index < done} aria-current={index === done - 1 && 'step'}>
          {index < done && <Check />}
          {stage}
        </li>
      ))}
    </ol>
  );
}
