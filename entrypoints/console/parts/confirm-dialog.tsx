import type { ComponentChildren } from 'preact';
import { Button } from '../../../shared/ui/button.tsx';
import { Dialog } from '../../../shared/ui/dialog.tsx';
import './confirm-dialog.css';

interface Props {
  title: string;
  children: ComponentChildren;
  buttons: ComponentChildren;
  holdsDraft?: boolean;
  onClose(): void;
}

export function ConfirmDialog({ title, children, buttons, holdsDraft, onClose }: Props) {
  return (
    <Dialog label={title} class="confirm" holdsDraft={holdsDraft} onClose={onClose}>
      <header class="card-head">
        <h2>{title}</h2>
      </header>
      {/* With the focus here, arrows scroll the text and a stray Enter confirms nothing. */}
      <div class="card-body" tabIndex={-1} autofocus>
        {children}
      </div>
      <footer class="card-foot row wrap">
        {buttons}
        <Button look="quiet" onPress={onClose}>
          Cancel
        </Button>
      </footer>
    </Dialog>
  );
}
