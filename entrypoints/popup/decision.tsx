import { RefreshCw, SquareTerminal } from 'lucide-preact';
import type { ActionView } from '../../shared/api.ts';
import type { Intent } from '../../shared/approvals/action.ts';
import { Button } from '../../shared/ui/button.tsx';
import { CopyableCommand } from '../../shared/ui/copy.tsx';
import { decisionWords } from '../../shared/ui/decision-words.ts';
import { Notice } from '../../shared/ui/notice.tsx';
import { attempt } from '../../shared/ui/toast.tsx';
import { approve } from '../extension/consent.ts';
import { type Link, relayOf } from '../extension/link.ts';
import { openPage } from '../extension/tabs.ts';
import type { Review } from './review.ts';

interface Props {
  link: Link;
  action: ActionView;
  review: Review;
  command: string;
  onOutcome(outcome: string | undefined): void;
}

function Caveats({ action, review, command }: Props) {
  return (
    <>
      {review.readiness === 'changed' && (
        <Notice tone="warning" icon={RefreshCw} role="alert">
          <div class="changed row">
            <strong>This changed while you were reading.</strong>
            <Button onPress={review.acknowledge}>I have read it</Button>
          </div>
        </Notice>
      )}
      {action.terminal_only && (
        <Notice icon={SquareTerminal}>
          <p>Only a terminal can let in a new approver.</p>
          <CopyableCommand command={`${command} approve ${action.id}`} />
        </Notice>
      )}
      {action.tier === 2 && (
        <p class="passkey-note faint">
          It needs your passkey.{' '}
          <button type="button" onClick={() => openPage(`/popup.html?tab#${action.id}`)}>
            Use a tab
          </button>{' '}
          if the prompt closes this popup.
        </p>
      )}
    </>
  );
}

export function Decision(props: Props) {
  const { link, action, review, onOutcome } = props;
  const disabled = review.readiness !== 'ready';
  const resumable = action.kind === 'handoff' || action.kind === 'handoff_group';
  const { yes, no } = decisionWords(action.kind);

  function decide(request: () => Promise<string>) {
    onOutcome(undefined);
    return review.expecting(() => attempt(request().then(onOutcome)));
  }
  const consent = (intent: Intent) => decide(() => approve(link, action, intent));
  const reject = () =>
    decide(() =>
      relayOf(link)
        .reject(action.id)
        .then(() => `Rejected ${action.id}.`),
    );

  return (
    <footer class="decision stack">
      <Caveats {...props} />
      {/* With new elements for new terms, a press that began on the old ones ends in no click. */}
      <div key={`${action.id} ${action.revision}`} class="row">
        {resumable && (
          <Button look="primary" disabled={disabled} onPress={() => consent('approve_and_run')}>
            Approve and resume
          </Button>
        )}
        {!action.terminal_only && (
          <Button
            look={resumable ? 'plain' : 'primary'}
            shortcut="A"
            disabled={disabled}
            onPress={() => consent('approve')}
          >
            {yes}
          </Button>
        )}
        <Button look="quiet" shortcut="R" disabled={disabled} onPress={reject}>
          {no}
        </Button>
      </div>
    </footer>
  );
}
