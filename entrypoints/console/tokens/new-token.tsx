import { Eye, EyeOff } from 'lucide-preact';
import { useState } from 'preact/hooks';
import type { Overview } from '../../../shared/api.ts';
import { PRESET_NAMES, PRESETS, type PresetName } from '../../../shared/app-tokens.ts';
import { DAY, iso } from '../../../shared/time.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { CopyButton } from '../../../shared/ui/copy.tsx';
import { AdmissionCard } from '../parts/admission-card.tsx';
import { Check, ChoiceField, TextField, toggled } from '../parts/form-fields.tsx';
import { Panel } from '../parts/panel.tsx';
import { useAdmission } from '../relay/admission.ts';

const LIFETIMES: [days: string, text: string][] = [
  ['', 'Never'],
  ['1', 'In a day'],
  ['7', 'In 7 days'],
  ['30', 'In 30 days'],
  ['90', 'In 90 days'],
];

interface Created {
  name: string;
  token: string;
}

/** Until Show is pressed, the token is nowhere in the page. */
function Secret({ name, token, onDone }: Created & { onDone(): void }) {
  const [shown, setShown] = useState(false);
  return (
    <Panel title={`The token "${name}"`}>
      <p role="status">Copy it now. Only its hash is stored, so it cannot be shown again once you leave.</p>
      <div class="command">
        <code>{shown ? token : '•'.repeat(32)}</code>
      </div>
      <div class="row wrap">
        <CopyButton text={token} label="Copy token" />
        <Button onPress={() => setShown(!shown)}>
          {shown ? <EyeOff /> : <Eye />}
          {shown ? 'Hide' : 'Show'}
        </Button>
        <Button look="quiet" onPress={onDone}>
          Done
        </Button>
      </div>
    </Panel>
  );
}

export function NewToken({ profiles, overview }: { profiles: string[]; overview: Overview }) {
  const admission = useAdmission();
  const [name, setName] = useState('');
  const [preset, setPreset] = useState<PresetName>('jobs');
  const [native, setNative] = useState<string[]>([]);
  const [days, setDays] = useState('');
  const [created, setCreated] = useState<Created | null>(null);
  const startsJobs = PRESETS[preset].scopes.includes('submit');
  if (created) return <Secret {...created} onDone={() => setCreated(null)} />;

  async function create(event: Event) {
    event.preventDefault();
    if (admission.busy) return;
    const expires_at = days ? iso(Date.now() + Number(days) * DAY) : null;
    const wanted = { name: name.trim(), preset, profiles: startsJobs ? native : [], expires_at };
    const answer = await admission.submit<Created>('admin/tokens', wanted);
    setCreated(answer);
    if (answer) setName('');
  }

  return (
    <Panel title="New token">
      <form class="form" onSubmit={create}>
        <div class="field-row">
          <TextField label="Name" placeholder="my-editor" required value={name} onInput={setName} />
          <ChoiceField label="Expires" value={days} options={LIFETIMES} onPick={setDays} />
        </div>
        <ChoiceField<PresetName>
          label="Access"
          hint={PRESETS[preset].allows}
          value={preset}
          options={PRESET_NAMES.map((key) => [key, PRESETS[key].title])}
          onPick={setPreset}
        />
        {startsJobs && (
          <div class="field">
            <span>Native jobs on</span>
            <div class="row wrap">
              {profiles.map((profile) => (
                <Check
                  key={profile}
                  checked={native.includes(profile)}
                  onChange={(on) => setNative(toggled(native, profile, on))}
                >
                  {profile}
                </Check>
              ))}
            </div>
            <p class="faint">A native job edits files and runs commands. Completions need no profile here.</p>
          </div>
        )}
        <div class="row">
          <button
            type="submit"
            class={`button ${admission.action_id ? 'plain' : 'primary'}`}
            aria-disabled={admission.busy}
          >
            Create token
          </button>
        </div>
        <AdmissionCard admission={admission} overview={overview} />
      </form>
    </Panel>
  );
}
