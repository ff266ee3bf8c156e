import { signal } from '@preact/signals';

export type Overlay = 'palette' | 'shortcuts' | 'webmcp' | 'menu' | 'report';

/** The one dialog that is open. */
export const overlay = signal<Overlay>();

export function openOverlay(name: Overlay): void {
  overlay.value = name;
}

export function closeOverlay(): void {
  overlay.value = undefined;
}
