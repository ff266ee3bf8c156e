import type { Action } from '../../shared/approvals/action.ts';
import { withoutSettledText } from '../../shared/permissions/rules.ts';
import type { Database } from '../store/database.ts';

export type ActionTable = ReturnType<typeof actionTable>;

export function actionTable(db: Database) {
  return {
    get: (id: string) => db.docs<Action>('SELECT doc FROM actions WHERE id = ?', id)[0],
    /** Oldest first. */
    open: () => db.docs<Action>(`SELECT doc FROM actions WHERE status IN ('pending', 'approved') ORDER BY rowid`),
    put(action: Action): void {
      db.sql(
        'INSERT INTO actions VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET status = excluded.status, doc = excluded.doc',
      ).run(action.id, action.status, JSON.stringify(withoutSettledText(action)));
    },
  };
}
