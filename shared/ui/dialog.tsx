import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import './controls.css';

interface Props {
  children: ComponentChildren;
  label: string;
  class?: string;
  /** True where a stray click beside it would lose what was typed. */
  holdsDraft?: boolean;
  onClose(): void;
}

/** A modal that is open for as long as it is rendered. */
export function Dialog({ children, label, class: variant = '', holdsDraft, onClose }: Props) {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    // Closing gives the focus back to where it was; removal alone does not.
    return () => dialog?.close();
  }, []);

  return (
    <dialog
      ref={element}
      class={`dialog ${variant}`}
      aria-label={label}
      closedby={holdsDraft ? 'closerequest' : 'any'}
      onCancel={onClose}
    >
      {children}
    </dialog>
  );
}
