import { useState } from 'preact/hooks';
import type { SourceStatus } from '../../../shared/api.ts';
import { iso, MINUTE } from '../../../shared/time.ts';
import { Select } from '../../../shared/ui/select.tsx';
import { attempt } from '../../../shared/ui/toast.tsx';
import { relay } from '../relay/client.ts';

/** The next 8 am, in the local form that a `datetime-local` field takes. */
function nextMorning(): string {
  const morning = new Date();
  if (morning.getHours() >= 8) morning.setDate(morning.getDate() + 1);
  morning.setHours(8, 0, 0, 0);
  return iso(morning.getTime() - morning.getTimezoneOffset() * MINUTE).slice(0, 16);
}

export function GrantForm({ agents }: { agents: [SourceStatus, ...SourceStatus[]] }) {
  const [agent, setAgent] = useState(agents[0].source);
  const [minutes, setMinutes] = useState('10');
  const [until, setUntil] = useState(nextMorning);
  const [directory, setDirectory] = useState('');
  const [busy, setBusy] = useState(false);

  async function propose(event: Event) {
    event.preventDefault();
    if (busy) return;
    setBusy(true);
    const grant = { agent, after_minutes: Number(minutes), until: iso(Date.parse(until)) };
    await attempt(relay.proposeGrant({ ...grant, directory: directory.trim() || undefined }));
    setBusy(false);
  }

  return (
    <form class="card" aria-label="Propose a grant" onSubmit={propose}>
      <div class="card-body grant-form">
        <div class="field">
          <span>Continue on</span>
          <Select label="Continue on" value={agent} onPick={({ value }) => setAgent(value)}>
            {agents.map(({ source, name }) => (
              <option key={source} value={source}>
                {name}
              </option>
            ))}
          </Select>
        </div>
        <label class="field">
          <span>Minutes unanswered</span>
          <input
            type="number"
            required
            min={0}
            value={minutes}
            onInput={(event) => setMinutes(event.currentTarget.value)}
          />
        </label>
        <label class="field">
          <span>Until</span>
          <input
            type="datetime-local"
            required
            max="9999-12-31T23:59"
            value={until}
            onInput={(event) => setUntil(event.currentTarget.value)}
          />
        </label>
        <label class="field">
          <span>Only in or below</span>
          <input
            placeholder="Any directory, or a full path"
            value={directory}
            onInput={(event) => setDirectory(event.currentTarget.value)}
          />
        </label>
      </div>
      <footer class="card-foot row wrap">
        <button type="submit" class="button plain" aria-disabled={busy}>
          Propose grant
        </button>
        <span class="faint">It takes effect once you approve it.</span>
      </footer>
    </form>
  );
}
