import { KeyRound, SquareTerminal } from 'lucide-preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { ActionView, Overview } from '../../../shared/api.ts';
import type { Intent } from '../../../shared/approvals/action.ts';
import { needsPasskey, waysToApprove } from '../../../shared/approvals/approvers.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { ACCESS_HREF } from '../../../shared/ui/console-links.ts';
import { CopyableCommand } from '../../../shared/ui/copy.tsx';
import { decisionWords } from '../../../shared/ui/decision-words.ts';
import { Notice } from '../../../shared/ui/notice.tsx';
import { attempt } from '../../../shared/ui/toast.tsx';
import { relay } from '../relay/client.ts';
import { lazy } from './lazy.tsx';

const PasskeyDialog = lazy(async () => (await import('./passkey-dialog.tsx')).PasskeyDialog);

interface Props {
  action: Pick<ActionView, 'id' | 'revision' | 'tier' | 'requested'>;
  overview: Overview;
  /** Whether "Approve and resume" applies. */
  resumable: boolean;
  /** The one decision on the page that has the accent and answers to A and R. */
  leading: boolean;
  /** Holds approval back, as while an edit is unsaved. */
  held?: boolean;
  onAsked?(): void;
}

function PasskeyNeeded({ enrolled }: { enrolled: boolean }) {
  return (
    <Notice tone="warning" icon={KeyRound}>
      <p>
        <strong>This needs a passkey,</strong> as it touches money, production or deletion.{' '}
        {enrolled ? 'Approve asks for it each time.' : <a href={ACCESS_HREF}>Add a passkey</a>}
      </p>
    </Notice>
  );
}

function TerminalPrompt({ action, overview }: Pick<Props, 'action' | 'overview'>) {
  if (!action.requested) return null;
  return (
    <Notice tone="warning" icon={SquareTerminal}>
      <p>
        <strong>Confirm in the terminal.</strong>{' '}
        {overview.terminal_attached
          ? 'The relay is asking there now. A click alone never approves, as a browser agent can click too.'
          : 'None is attached to the relay, so run:'}
      </p>
      {!overview.terminal_attached && <CopyableCommand command={`${overview.command} approve ${action.id}`} />}
    </Notice>
  );
}

/** Approve only asks an approver for proof. Reject needs none. */
export function Decision({ action, overview, resumable, leading, held = false, onAsked }: Props) {
  const [proving, setProving] = useState<Intent>();
  // A session's page loads apart from the overview, so either can be ahead for a moment.
  const recorded = overview.actions.find(({ id }) => id === action.id);
  const ways = waysToApprove({ terminal_only: false, ...recorded, tier: action.tier }, overview.approvers);
  const { yes, no } = decisionWords(recorded?.kind);
  const disabled = held || !(ways.passkey || ways.terminal);
  const accent = leading ? 'primary' : 'plain';
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // The prompt may be below the fold. Only the person's own press scrolls to it, never an event alone.
    if (leading && action.requested && navigator.userActivation.isActive) {
      element.current?.lastElementChild?.scrollIntoView({ block: 'nearest' });
    }
  }, [action.requested]);

  async function askTerminal(intent: Intent) {
    setProving(undefined);
    if (await attempt(relay.requestApproval(action.id, action.revision, intent))) onAsked?.();
  }
  const ask = (intent: Intent) => (ways.passkey ? setProving(intent) : askTerminal(intent));

  return (
    <div ref={element} class="stack">
      <div class="row wrap">
        {resumable && (
          <Button look={accent} disabled={disabled} onPress={() => ask('approve_and_run')}>
            Approve and resume
          </Button>
        )}
        <Button
          look={resumable ? 'plain' : accent}
          disabled={disabled}
          shortcut={leading ? 'A' : undefined}
          onPress={() => ask('approve')}
        >
          {yes}
        </Button>
        <Button look="quiet" shortcut={leading ? 'R' : undefined} onPress={() => attempt(relay.reject(action.id))}>
          {no}
        </Button>
      </div>
      {needsPasskey(action) ? (
        <PasskeyNeeded enrolled={ways.passkey} />
      ) : (
        <TerminalPrompt action={action} overview={overview} />
      )}
      {proving && recorded && (
        <PasskeyDialog
          action={recorded}
          intent={proving}
          onAskTerminal={ways.terminal ? () => askTerminal(proving) : undefined}
          onApproved={onAsked}
          onClose={() => setProving(undefined)}
        />
      )}
    </div>
  );
}
