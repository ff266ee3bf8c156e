import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import './controls.css';

interface Props {
  children: ComponentChildren;
  /** While a returned promise is pending, further presses are ignored. */
  onPress(): unknown;
  look?: 'primary' | 'plain' | 'quiet' | 'danger';
  disabled?: boolean;
  /** Names a button that shows only an icon. */
  label?: string;
  /** The key that presses it. */
  shortcut?: string;
}

export function Button({ children, onPress, look = 'plain', disabled = false, label, shortcut }: Props) {
  const [busy, setBusy] = useState(false);

  async function press() {
    if (busy || disabled) return;
    setBusy(true);
    try {
      await onPress();
    } finally {
      setBusy(false);
    }
  }

  // The `disabled` attribute would take the focus away from someone who is on the button.
  return (
    <button
      type="button"
      class={`button ${look}`}
      aria-disabled={busy || disabled}
      aria-label={label}
      aria-keyshortcuts={shortcut}
      title={label}
      onClick={press}
    >
      {children}
      {shortcut && <kbd>{shortcut}</kbd>}
    </button>
  );
}
