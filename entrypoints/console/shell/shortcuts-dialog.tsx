import { PanelDialog } from '../parts/panel-dialog.tsx';
import { PALETTE_KEYS } from './keys.ts';
import { KEYED_VIEWS } from './views.ts';

const SHORTCUTS = [
  [PALETTE_KEYS, 'Search sessions, approvals and commands'],
  ...KEYED_VIEWS.map(({ key, title }) => [`G then ${key}`, `Go to ${title}`]),
  ['/', "Type in the sessions' filter, or in the deck's chat"],
  ['A', 'Approve the first proposal on the page, by passkey or in the terminal'],
  ['R', 'Reject it'],
  ['?', 'Show this list'],
  ['Esc', 'Close a dialog'],
];

export function ShortcutsDialog() {
  return (
    <PanelDialog title="Keyboard shortcuts">
      <dl class="facts">
        {SHORTCUTS.map(([keys, effect]) => (
          <div key={keys}>
            <dt>
              <kbd>{keys}</kbd>
            </dt>
            <dd>{effect}</dd>
          </div>
        ))}
      </dl>
    </PanelDialog>
  );
}
