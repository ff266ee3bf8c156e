import { Check } from 'lucide-preact';
import type { HandoffStatus } from '../../../shared/handoffs/handoff.ts';

const STAGES = ['Proposed', 'Approved', 'Executed', 'Launched', 'Verified'];

const STAGES_DONE: Partial<Record<HandoffStatus, number>> = {
  pending_approval: 1,
  approved: 2,
  executed: 3,
  scheduled: 3,
  launched: 4,
  verified: 5,
};

export function Stages({ status }: { status: HandoffStatus }) {
  const done = STAGES_DONE[status];
  if (!done) return null;
  return (
    <ol class="stages" aria-label="Stages">
      {STAGES.map((stage, index) => (
        <li key={stage} data-done={index < done} aria-current={index === done - 1 && 'step'}>
          {index < done && <Check />}
          {stage}
        </li>
      ))}
    </ol>
  );
}
