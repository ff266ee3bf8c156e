import type { ComponentChildren } from 'preact';
import { Button } from '../../../shared/ui/button.tsx';

interface Props {
  code: string;
  /** The command that approves it. */
  children: ComponentChildren;
  onCancel(): unknown;
}

export function MatchingCode({ code, children, onCancel }: Props) {
  return (
    <div class="stack" role="status">
      <p class="muted">Approve in the relay's terminal if it shows this code.</p>
      <code class="matching-code">{code}</code>
      <p class="muted">If no terminal asks you, run:</p>
      {children}
      <Button look="quiet" onPress={onCancel}>
        Cancel
      </Button>
    </div>
  );
}
