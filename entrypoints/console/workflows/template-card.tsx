import { Pencil, Stamp, Trash2 } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Overview } from '../../../shared/api.ts';
import { visible } from '../../../shared/text.ts';
import { Badge } from '../../../shared/ui/badge.tsx';
import { Button } from '../../../shared/ui/button.tsx';
import { Select } from '../../../shared/ui/select.tsx';
import type { Step, Template } from '../../../shared/workflows/template.ts';
import { AdmissionCard } from '../parts/admission-card.tsx';
import { ConfirmDialog } from '../parts/confirm-dialog.tsx';
import { Panel } from '../parts/panel.tsx';
import { useAdmission } from '../relay/admission.ts';

function DeleteDialog({ id, overview, onClose }: { id: string; overview: Overview; onClose(): void }) {
  const admission = useAdmission();
  const confirm = (
    <Button look="danger" onPress={() => admission.submit(`admin/templates/${id}/delete`)}>
      Delete
    </Button>
  );
  return (
    <ConfirmDialog title={`Delete "${id}"?`} buttons={confirm} onClose={onClose}>
      <p>Its runs keep their own copy. No new run can use it.</p>
      <AdmissionCard admission={admission} overview={overview} />
    </ConfirmDialog>
  );
}

function Outline({ step: { id, profile, approval, needs } }: { step: Step }) {
  const start = needs && (needs.length ? `after ${needs.join(', ')}` : 'starts at once');
  return (
    <li class="row">
      <strong class="truncate">{id}</strong>
      <span class="faint truncate">{[`on ${profile}`, start].filter(Boolean).join(' · ')}</span>
      {approval && <Badge icon={Stamp}>Asks you</Badge>}
    </li>
  );
}

interface Props {
  template: Template;
  templates: Template[];
  overview: Overview;
  /** The button that adds a template. */
  add: ComponentChildren;
  onPick(id: string): void;
  /** Absent for a token that may change no template. */
  onEdit?(): void;
  children: ComponentChildren;
}

export function TemplateCard({ template, templates, overview, add, onPick, onEdit, children }: Props) {
  const [deleting, setDeleting] = useState(false);
  return (
    <Panel title="Start a run" aside={add}>
      <div class="field">
        <span>Template</span>
        <div class="row template-choice">
          <Select label="Template" value={template.id} onPick={({ value }) => onPick(value)}>
            {templates.map(({ id }) => (
              <option key={id}>{id}</option>
            ))}
          </Select>
          {onEdit && (
            <>
              <Button look="quiet" label="Edit template" onPress={onEdit}>
                <Pencil />
              </Button>
              <Button look="quiet" label="Delete template" onPress={() => setDeleting(true)}>
                <Trash2 />
              </Button>
            </>
          )}
        </div>
        {template.description && <p class="muted">{visible(template.description)}</p>}
      </div>
      <ol class="numbered stack" aria-label="Steps">
        {template.steps.map((step) => (
          <Outline key={step.id} step={step} />
        ))}
      </ol>
      {children}
      {deleting && <DeleteDialog id={template.id} overview={overview} onClose={() => setDeleting(false)} />}
    </Panel>
  );
}
