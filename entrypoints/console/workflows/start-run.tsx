import { Play } from 'lucide-preact';
import { useState } from 'preact/hooks';
import type { Overview } from '../../../shared/api.ts';
import type { BridgeStatus } from '../../../shared/jobs/api.ts';
import { messageOf } from '../../../shared/text.ts';
import { Notice } from '../../../shared/ui/notice.tsx';
import { missingProfile } from '../../../shared/workflows/abilities.ts';
import type { Template } from '../../../shared/workflows/template.ts';
import { ActionRow } from '../parts/action-row.tsx';
import { AdmissionCard } from '../parts/admission-card.tsx';
import { Check, TextField } from '../parts/form-fields.tsx';
import { useAdmission } from '../relay/admission.ts';

interface Props {
  template: Template;
  caller: BridgeStatus['caller'];
  overview: Overview;
}

/** Has the browser refuse the form while the text is not JSON. */
function validate(field: HTMLTextAreaElement): void {
  try {
    JSON.parse(field.value);
    field.setCustomValidity('');
  } catch (error) {
    field.setCustomValidity(messageOf(error));
  }
}

export function StartRun({ template, caller, overview }: Props) {
  const admission = useAdmission();
  const [typed, setTyped] = useState(new Map<string, string>());
  const [json, setJson] = useState<string>();
  const [started, setStarted] = useState<string>();
  const named = Object.fromEntries(template.inputs.map((name) => [name, typed.get(name) ?? '']));
  const missing = missingProfile(caller, template);
  if (missing) return <Notice>This token does not name the profile "{missing}", which a step needs.</Notice>;

  async function start(event: Event) {
    event.preventDefault();
    if (admission.busy) return;
    setStarted(undefined);
    const inputs: unknown = json === undefined ? named : JSON.parse(json);
    setStarted((await admission.submit<{ id: string }>('workflow-runs', { templateId: template.id, inputs }))?.id);
  }

  return (
    <form class="form" aria-label="Inputs" onSubmit={start}>
      {json === undefined ? (
        template.inputs.map((name) => (
          <TextField
            key={name}
            label={name}
            rows={2}
            value={named[name] ?? ''}
            onInput={(text) => setTyped(new Map(typed).set(name, text))}
          />
        ))
      ) : (
        <label class="field">
          <span>Inputs as JSON</span>
          <textarea
            class="code"
            rows={5}
            spellcheck={false}
            value={json}
            onInput={({ currentTarget }) => {
              validate(currentTarget);
              setJson(currentTarget.value);
            }}
          />
        </label>
      )}
      {template.inputs.length > 0 && (
        <details class="fold">
          <summary>Advanced input</summary>
          <Check
            checked={json !== undefined}
            onChange={(on) => setJson(on ? JSON.stringify(named, null, 2) : undefined)}
          >
            Use JSON values
          </Check>
        </details>
      )}
      <ActionRow>
        <button
          type="submit"
          class={`button ${admission.action_id ? 'plain' : 'primary'}`}
          aria-disabled={admission.busy}
        >
          <Play />
          Start workflow
        </button>
        <span class="faint" role="status">
          {started && `Started ${started}.`}
        </span>
      </ActionRow>
      <AdmissionCard
        admission={admission}
        overview={overview}
        profiles={template.steps.map(({ profile }) => profile)}
      />
    </form>
  );
}
