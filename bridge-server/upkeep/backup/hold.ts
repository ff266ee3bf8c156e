import { voidEverything } from '../../../shared/handoffs/lockdown.ts';
import type { Call } from '../../../shared/state.ts';
import type { HandoffTable } from '../../handoffs/handoff-table.ts';
import type { Core } from '../../store/core.ts';
import type { Database } from '../../store/database.ts';

const RESTORED = 'restored';

export interface Held {
  db: Database;
  core: Core;
  handoffs: HandoffTable;
  queue: { pauseAll(call: Call): number };
  workflows: { pauseAll(call: Call): void };
}

/** The relay's next start does the rest, as only there does each feature see its approvals end. */
export function markRestored(db: Database): void {
  db.setNote(RESTORED, true);
  db.setNote('paused', true);
}

/** What was open in a backup may have been done or refused since, so none of it goes on unasked. */
export async function holdRestoredWork({ db, core, handoffs, queue, workflows }: Held): Promise<void> {
  if (!db.note<boolean>(RESTORED)) return;
  await core.change('relay', (call) => {
    db.setNote(RESTORED, false);
    queue.pauseAll(call);
    workflows.pauseAll(call);
    return voidEverything(core.state, handoffs.inFlight(), call);
  });
}
