import { signal } from '@preact/signals';
import { ArrowDown } from 'lucide-preact';

/** The page's row of actions, while it is below the fold. */
export const actionsBelow = signal<HTMLElement>();

export function ActionsJump() {
  const row = actionsBelow.value;
  if (!row) return null;
  // The row takes the focus, not its button, so that a second Enter submits nothing.
  function jump() {
    row?.scrollIntoView({ block: 'center' });
    row?.focus();
  }
  return (
    <button type="button" class="button actions-jump" onClick={jump}>
      Actions
      <ArrowDown />
    </button>
  );
}
