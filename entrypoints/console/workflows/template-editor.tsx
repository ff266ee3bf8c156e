import '../../../shared/jitless.ts';
import { Plus, TriangleAlert } from 'lucide-preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Overview } from '../../../shared/api.ts';
import { visible } from '../../../shared/text.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { Notice } from '../../../shared/ui/notice.tsx';
import { type Fault, faultsOf } from '../../../shared/workflows/check.ts';
import { type Draft, draftOf, templateOf, withNewStep, withSteps } from '../../../shared/workflows/draft.ts';
import { MOST_STEPS, type Template } from '../../../shared/workflows/template.ts';
import { AdmissionCard } from '../parts/admission-card.tsx';
import { ConfirmDialog } from '../parts/confirm-dialog.tsx';
import { TextField } from '../parts/form-fields.tsx';
import { useAdmission } from '../relay/admission.ts';
import { StepEditor } from './step-editor.tsx';

const BLANK: Draft = { id: '', description: '', inputs: '', steps: [] };

function Faults({ of, step }: { of: Fault[]; step: number | null }) {
  const own = of.filter((fault) => fault.step === step);
  if (!own.length) return null;
  return (
    <Notice tone="danger" icon={TriangleAlert} role="alert">
      {own.map(({ message }) => (
        <p key={message}>{visible(message)}.</p>
      ))}
    </Notice>
  );
}

interface Props {
  /** Absent for a new one. */
  template?: Template;
  /** The ids of the saved templates. */
  taken: string[];
  profiles: string[];
  overview: Overview;
  onSaved(id: string): void;
  onClose(): void;
}

export function TemplateEditor({ template, taken, profiles, overview, onSaved, onClose }: Props) {
  const admission = useAdmission();
  const addStep = (to: Draft) => withNewStep(to, to.steps.at(-1)?.profile ?? profiles[0] ?? '');
  const [draft, setDraft] = useState(() => (template ? draftOf(template) : addStep(BLANK)));
  const [refusals, setRefusals] = useState(0);
  const fields = useRef<HTMLDivElement>(null);
  useEffect(() => {
    fields.current?.querySelector('[role="alert"]')?.scrollIntoView({ block: 'center' });
  }, [refusals]);

  const edited = templateOf(draft);
  const faults = faultsOf(edited, profiles, template ? [] : taken);
  // A form that is still being filled in is not at fault.
  const shown = refusals && !admission.busy ? faults : [];
  const set = (change: Partial<Draft>) => setDraft({ ...draft, ...change });

  async function save() {
    if (faults.length) return setRefusals(refusals + 1);
    if (await admission.submit('admin/templates', edited)) onSaved(edited.id);
  }

  const saveButton = (
    <Button look={admission.action_id ? 'plain' : 'primary'} onPress={save}>
      Save template
    </Button>
  );
  return (
    <ConfirmDialog
      title={template ? `Edit "${template.id}"` : 'New template'}
      buttons={saveButton}
      onClose={onClose}
      holdsDraft
    >
      <div ref={fields} class="form template-editor" hidden={Boolean(admission.action_id)}>
        <div class="field-row">
          <TextField
            label="Template id"
            placeholder="fix-and-review"
            readOnly={Boolean(template)}
            value={draft.id}
            onInput={(id) => set({ id })}
          />
          <TextField
            label="Inputs"
            placeholder="bug, branch"
            value={draft.inputs}
            onInput={(inputs) => set({ inputs })}
          />
        </div>
        <TextField label="Description" value={draft.description} onInput={(description) => set({ description })} />
        <Faults of={shown} step={null} />
        <p class="faint">
          Instructions can quote <code>{`{{input.${edited.inputs[0] ?? 'NAME'}}}`}</code>, or an earlier answer as{' '}
          <code>{`{{steps.${edited.steps[0]?.id || 'ID'}}}`}</code>. Runs that have started keep their own copy.
        </p>
        <ol class="form">
          {draft.steps.map((step, index) => (
            <StepEditor
              key={step.key}
              step={step}
              steps={draft.steps}
              profiles={profiles}
              onChange={(steps) => setDraft(withSteps(draft, steps))}
            >
              <Faults of={shown} step={index} />
            </StepEditor>
          ))}
        </ol>
        <Button disabled={draft.steps.length >= MOST_STEPS} onPress={() => setDraft(addStep(draft))}>
          <Plus />
          Add a step
        </Button>
      </div>
      <AdmissionCard admission={admission} overview={overview} />
    </ConfirmDialog>
  );
}
