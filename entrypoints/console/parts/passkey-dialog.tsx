import { KeyRound, SquareTerminal } from 'lucide-preact';
import { useState } from 'preact/hooks';
import type { ActionView } from '../../../shared/api.ts';
import type { Intent } from '../../../shared/approvals/action.ts';
import { approveWithPasskey } from '../../../shared/client/consent.ts';
import { visible } from '../../../shared/text.ts';
import { ActionFields } from '../../../shared/ui/action-fields.tsx';
import { Button } from '../../../shared/ui/button.tsx';
import { MoreBelow } from '../../../shared/ui/more-below.tsx';
import { Notice } from '../../../shared/ui/notice.tsx';
import { attempt } from '../../../shared/ui/toast.tsx';
import { relay } from '../relay/client.ts';
import { ConfirmDialog } from './confirm-dialog.tsx';

interface Props {
  action: ActionView;
  intent: Intent;
  /** Absent where a terminal cannot approve it. */
  onAskTerminal?(): unknown;
  onApproved?(): void;
  onClose(): void;
}

/** A card may fold an action's terms away. This shows them whole, and the passkey answers for exactly these. */
export function PasskeyDialog({ action, intent, onAskTerminal, onApproved, onClose }: Props) {
  // An edit must not change the terms under someone who has already read them.
  const [shown] = useState(action);
  const changed = shown.digest !== action.digest;

  async function approve() {
    const approved = await attempt(approveWithPasskey(relay, shown, intent));
    onClose();
    if (approved) onApproved?.();
  }

  const buttons = (
    <>
      <Button look="primary" disabled={changed} onPress={approve}>
        <KeyRound />
        {intent === 'approve_and_run' ? 'Use passkey and resume' : 'Use passkey'}
      </Button>
      {onAskTerminal && (
        <Button disabled={changed} onPress={onAskTerminal}>
          <SquareTerminal />
          Ask the terminal
        </Button>
      )}
    </>
  );
  return (
    <ConfirmDialog title={visible(shown.title)} buttons={buttons} onClose={onClose}>
      {changed && (
        <Notice tone="warning" role="alert">
          <p>
            <strong>This was changed while you read it.</strong> Cancel, and read it again.
          </p>
        </Notice>
      )}
      <MoreBelow>
        <ActionFields action={shown} />
      </MoreBelow>
      <p class="faint">
        Revision {shown.revision} · tier {shown.tier} · proposed by {visible(shown.proposer)}
      </p>
    </ConfirmDialog>
  );
}
