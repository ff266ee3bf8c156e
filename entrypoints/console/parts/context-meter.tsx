import { amountText } from '../../../shared/amount.ts';
import type { SessionView } from '../../../shared/sessions/view.ts';
import { tokenCount } from '../../../shared/ui/format.ts';

export function ContextMeter({ session }: { session: SessionView }) {
  const { context_tokens: used, context_window: window } = session;
  if (used === null) return <span class="faint">Not known</span>;
  if (!window) return <span class="muted">{tokenCount(used)} tokens</span>;
  return (
    <span class="context-meter" title={`${amountText(used, 'count')} of ${amountText(window, 'count')} tokens`}>
      <meter aria-label="Context used" value={used / window} high={0.85} optimum={0} />
      <span>
        {tokenCount(used)} <span class="faint">/ {tokenCount(window)}</span>
      </span>
    </span>
  );
}
