import type { Action } from '../../shared/approvals/action.ts';
import { withoutSettledText } from '../../shared/permissions/rules.ts';
import type { Database } from '../store/database.ts';
import type { Journal } from '../store/journal.ts';

/** Every change to an action reads all the open ones, so those also live in memory. */
export function actionTable(db: Database, journal: Journal) {
  let open = db.docs<Action>(`SELECT doc FROM actions WHERE status IN ('pending', 'approved') ORDER BY rowid`);

  return {
    get: (id: string) => db.docs<Action>('SELECT doc FROM actions WHERE id = ?', id)[0],
    /** Oldest first. */
    open: (): readonly Action[] => open,
    put(given: Action): void {
      const action = withoutSettledText(given);
      db.sql(
        'INSERT INTO actions VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET status = excluded.status, doc = excluded.doc',
      ).run(action.id, action.status, JSON.stringify(action));

      const before = open;
      journal.onRollback(() => {
        open = before;
      });
      const place = open.findIndex(({ id }) => id === action.id);
      const kept = action.status === 'pending' || action.status === 'approved' ? [action] : [];
      open = place === -1 ? [...open, ...kept] : open.toSpliced(place, 1, ...kept);
    },
  };
}
