import { ChevronRight } from 'lucide-preact';
import type { Overview } from '../../../shared/api.ts';
import { visible } from '../../../shared/text.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { jobHref } from '../../../shared/ui/console-links.ts';
import { Fields } from '../../../shared/ui/fields.tsx';
import { sentenceCase } from '../../../shared/ui/format.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import type { RunStep, RunSummary } from '../../../shared/workflows/run.ts';
import { AdmissionCard } from '../parts/admission-card.tsx';
import { Decision } from '../parts/decision.tsx';
import { useAdmission } from '../relay/admission.ts';
import { StepBadge } from './step-badge.tsx';

function StepRow({ step, overview }: { step: RunStep; overview: Overview }) {
  const approval = overview.actions.find(({ id }) => id === step.action_id);
  return (
    <li class="stack">
      <div class="row">
        <strong class="truncate">{step.id}</strong>
        <StepBadge status={step.status} />
        {step.job_id && (
          <a class="button quiet" href={jobHref(step.job_id)} aria-label={`Open step ${step.id}`}>
            Open step
            <ChevronRight />
          </a>
        )}
      </div>
      {step.error && <p class="muted">{visible(step.error)}</p>}
      {approval && (
        <div class="stack step-approval">
          <Fields fields={approval.fields} />
          <Decision action={approval} overview={overview} resumable={false} leading={false} />
        </div>
      )}
    </li>
  );
}

interface Props {
  run: RunSummary;
  overview: Overview;
  mayControl: boolean;
}

export function RunCard({ run, overview, mayControl }: Props) {
  const admission = useAdmission();
  const verbs = mayControl ? run.verbs : [];
  return (
    <article class="card run" aria-label={`Run of ${run.template.id}`}>
      <header class="card-head">
        <div>
          <h2 class="truncate">{run.template.id}</h2>
          <p class="faint truncate">
            <RelativeTime at={run.created_at} /> · {run.id}
          </p>
        </div>
        <StepBadge status={run.status} />
      </header>
      <ol class="rows">
        {run.steps.map((step) => (
          <StepRow key={step.id} step={step} overview={overview} />
        ))}
      </ol>
      {verbs.length > 0 && (
        <footer class="card-foot stack">
          <div class="row wrap">
            {verbs.map((verb) => (
              <Button
                key={verb}
                look={verb === 'cancel' ? 'quiet' : 'plain'}
                onPress={() => admission.submit(`workflow-runs/${run.id}/${verb}`)}
              >
                {sentenceCase(verb)} run
              </Button>
            ))}
            {run.status === 'failed' && !verbs.includes('resume') && (
              <span class="faint">Retry the step from its job, and the run goes on.</span>
            )}
          </div>
          <AdmissionCard admission={admission} overview={overview} />
        </footer>
      )}
    </article>
  );
}
