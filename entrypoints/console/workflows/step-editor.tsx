import { ArrowDown, ArrowUp, Trash2 } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { JOB_MODES } from '../../../shared/jobs/job.ts';
import { Button } from '../../../shared/ui/button.tsx';
import type { DraftStep } from '../../../shared/workflows/draft.ts';
import { MODE_NAMES } from '../jobs/job-look.tsx';
import { Check, ChoiceField, TextField, toggled } from '../parts/form-fields.tsx';

interface Props {
  step: DraftStep;
  steps: DraftStep[];
  profiles: string[];
  onChange(steps: DraftStep[]): void;
  /** What is wrong with it. */
  children: ComponentChildren;
}

export function StepEditor({ step, steps, profiles, onChange, children }: Props) {
  const index = steps.indexOf(step);
  const earlier = steps.slice(0, index);
  const others = steps.toSpliced(index, 1);
  const set = (change: Partial<DraftStep>) => onChange(steps.with(index, { ...step, ...change }));
  const moveTo = (place: number) => onChange(others.toSpliced(place, 0, step));
  const name = `step ${index + 1}`;
  const { needs } = step;

  return (
    <li class="card" aria-label={`Step ${index + 1}`}>
      <header class="card-head">
        <h3>Step {index + 1}</h3>
        <div>
          <Button look="quiet" label={`Move ${name} up`} disabled={index === 0} onPress={() => moveTo(index - 1)}>
            <ArrowUp />
          </Button>
          <Button
            look="quiet"
            label={`Move ${name} down`}
            disabled={index === others.length}
            onPress={() => moveTo(index + 1)}
          >
            <ArrowDown />
          </Button>
          <Button look="quiet" label={`Remove ${name}`} disabled={!others.length} onPress={() => onChange(others)}>
            <Trash2 />
          </Button>
        </div>
      </header>
      <div class="card-body">
        <div class="field-row">
          <TextField label="Step id" value={step.id} onInput={(id) => set({ id })} />
          <ChoiceField
            label="Profile"
            value={step.profile}
            options={[...new Set([...profiles, step.profile])].map((profile) => [profile, profile])}
            onPick={(profile) => set({ profile })}
          />
          <ChoiceField
            label="Mode"
            value={step.mode}
            options={JOB_MODES.map((mode) => [mode, MODE_NAMES[mode]])}
            onPick={(mode) => set({ mode })}
          />
        </div>
        <TextField label="Instructions" rows={3} value={step.prompt} onInput={(prompt) => set({ prompt })} />
        <div>
          <Check checked={step.approval} onChange={(approval) => set({ approval })}>
            Show me the prompt, and wait for my approval
          </Check>
          {index > 0 && (
            <Check checked={!needs} onChange={(all) => set({ needs: all ? undefined : earlier.map(({ key }) => key) })}>
              Wait for every earlier step
            </Check>
          )}
          {index > 0 && needs && (
            <div class="row wrap step-needs">
              <span class="faint">Only for</span>
              {earlier.map(({ key, id }) => (
                <Check
                  key={key}
                  checked={needs.includes(key)}
                  onChange={(on) => set({ needs: toggled(needs, key, on) })}
                >
                  {id}
                </Check>
              ))}
            </div>
          )}
        </div>
        {children}
      </div>
    </li>
  );
}
