import { OctagonX } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { Button } from '../../../shared/ui/button.tsx';
import { Fields } from '../../../shared/ui/fields.tsx';
import { attempt } from '../../../shared/ui/toast.tsx';
import { signInProblem } from '../gate/link.ts';
import { ConfirmDialog } from '../parts/confirm-dialog.tsx';
import { relay } from '../relay/client.ts';

const EFFECTS = [
  { label: 'Revoked', value: "Every API token and every console tab's, this one included" },
  { label: 'Cancelled', value: 'Every proposal, approval and grant, and each handoff that has not started' },
  {
    label: 'Paused',
    value: 'The relay, until you approve lifting the pause, and each job and workflow, until you resume it',
  },
  { label: 'Kept', value: 'Your own sessions, passkeys and paired extensions' },
];

export function RevokeEverything() {
  const [asking, setAsking] = useState(false);
  const close = () => setAsking(false);

  async function revoke() {
    const revoked = await attempt(relay.revokeAll());
    close();
    // This tab's token went too, so it is the gate that says what happened.
    if (revoked)
      signInProblem.value = { code: 'PAUSED', message: 'Everything was revoked.', hint: 'Sign in to lift the pause.' };
  }

  return (
    <section class="card revoke" aria-label="Emergency stop">
      <div>
        <h2>Emergency stop</h2>
        <p class="muted">
          Revokes every token and open approval, and pauses the relay and its jobs. Your own sessions keep running.
        </p>
      </div>
      <Button look="danger" onPress={() => setAsking(true)}>
        <OctagonX />
        Revoke everything
      </Button>
      {asking && (
        <ConfirmDialog
          title="Revoke everything?"
          onClose={close}
          buttons={
            <Button look="danger" onPress={revoke}>
              Revoke and pause
            </Button>
          }
        >
          <Fields fields={EFFECTS} />
          <p class="muted">Nothing that is revoked comes back.</p>
        </ConfirmDialog>
      )}
    </section>
  );
}
