import { X } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { Button } from '../../../shared/ui/button.tsx';
import { Dialog } from '../../../shared/ui/dialog.tsx';
import { closeOverlay } from '../shell/overlay.ts';

export function PanelDialog({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <Dialog label={title} onClose={closeOverlay}>
      <header class="card-head">
        <h2>{title}</h2>
        <Button look="quiet" label="Close" onPress={closeOverlay}>
          <X />
        </Button>
      </header>
      <div class="card-body">{children}</div>
    </Dialog>
  );
}
