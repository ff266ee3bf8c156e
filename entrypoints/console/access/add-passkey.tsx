import { KeyRound } from 'lucide-preact';
import { useEffect, useState } from 'preact/hooks';
import { APPROVER_NAME_LIMIT, type Enrolment } from '../../../shared/api.ts';
import { Refusal } from '../../../shared/refusal.ts';
import { visible } from '../../../shared/text.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { CopyableCommand } from '../../../shared/ui/copy.tsx';
import { attempt } from '../../../shared/ui/toast.tsx';
import { MatchingCode } from '../parts/matching-code.tsx';
import { relay } from '../relay/client.ts';
import { createPasskey, enrolFirst, enrolFurther, type NewPasskey } from '../relay/passkeys.ts';

function NameForm({ further, onNamed }: { further: boolean; onNamed(name: string): Promise<void> }) {
  const [name, setName] = useState('');
  const [busy, setBusy] = useState(false);

  async function submit(event: Event) {
    event.preventDefault();
    if (busy) return;
    setBusy(true);
    await attempt(onNamed(name.trim()));
    setBusy(false);
  }
  return (
    <>
      <p class="muted">
        A passkey approves any action right here, and signs you in after a reload. It is the only way to approve tier 2.{' '}
        {further ? 'One that you already have, and then the terminal, confirm it.' : 'The terminal confirms it once.'}
      </p>
      <form class="field" onSubmit={submit}>
        <label for="passkey-name">Name</label>
        <div class="row">
          <input
            id="passkey-name"
            placeholder="Laptop, phone, security key"
            autocomplete="off"
            required
            pattern=".*\S.*"
            maxLength={APPROVER_NAME_LIMIT}
            value={name}
            onInput={(event) => setName(event.currentTarget.value)}
          />
          <button type="submit" class={further ? 'button plain' : 'button primary'} aria-disabled={busy}>
            Add passkey
          </button>
        </div>
      </form>
    </>
  );
}

async function confirmation(id: string, left: AbortSignal): Promise<void> {
  let status = 'pending';
  try {
    while (status === 'pending') ({ status } = await relay.awaitEnrolment(id, left));
  } catch (error) {
    if (left.aborted) return;
    throw error;
  }
  if (status === 'approved') return;
  const message = status === 'rejected' ? 'The passkey was rejected.' : 'The passkey was not confirmed in time.';
  throw new Refusal('DECLINED', message, 'You can add it again.');
}

function AwaitTerminal({ enrolment: { id, code, command }, onEnd }: { enrolment: Enrolment; onEnd(): void }) {
  useEffect(() => {
    const left = new AbortController();
    attempt(confirmation(id, left.signal)).then(() => left.signal.aborted || onEnd());
    return () => left.abort();
  }, [id]);

  function cancel() {
    onEnd();
    return attempt(relay.reject(id));
  }
  return (
    <MatchingCode code={code} onCancel={cancel}>
      <CopyableCommand command={command} />
    </MatchingCode>
  );
}

/** `further` is whether a passkey is enrolled already, and so has to vouch for the new one. */
export function AddPasskey({ further }: { further: boolean }) {
  const [step, setStep] = useState<NewPasskey | Enrolment>();
  const reset = () => setStep(undefined);

  async function create(name: string) {
    const passkey = await createPasskey(name);
    setStep(further ? passkey : await enrolFirst(passkey));
  }

  return (
    <section class="card" aria-label="Add a passkey">
      <header class="card-head">
        <h2>Add a passkey</h2>
      </header>
      <div class="card-body">
        {!step && <NameForm further={further} onNamed={create} />}
        {step && 'registration' in step && (
          // A press of its own, or the second prompt would look like the first one failing.
          <>
            <p class="muted" role="status">
              <strong>{visible(step.name)}</strong> is made. To let it in, use a passkey that you added before.
            </p>
            <div class="row wrap">
              <Button look="primary" onPress={() => attempt(enrolFurther(step).then(setStep))}>
                <KeyRound />
                Use an existing passkey
              </Button>
              <Button look="quiet" onPress={reset}>
                Cancel
              </Button>
            </div>
          </>
        )}
        {step && 'code' in step && <AwaitTerminal enrolment={step} onEnd={reset} />}
      </div>
    </section>
  );
}
