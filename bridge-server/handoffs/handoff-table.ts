import { forkKey, type Handoff } from '../../shared/handoffs/handoff.ts';
import type { Database } from '../store/database.ts';

export type HandoffTable = ReturnType<typeof handoffTable>;

export function handoffTable(db: Database) {
  const select = (where: string, ...values: string[]) =>
    db.docs<Handoff>(`SELECT doc FROM handoffs WHERE ${where}`, ...values);
  // Every event asks for its session's latest handoff, and most sessions never have one.
  const withHandoffs = new Set(db.docs<string>('SELECT DISTINCT json_quote(session_key) AS doc FROM handoffs'));
  return {
    get: (id: string) => select('id = ?', id)[0],
    latest: (key: string) =>
      withHandoffs.has(key) ? select('session_key = ? ORDER BY rowid DESC LIMIT 1', key)[0] : undefined,
    /** The handoff for which this session is the fork. */
    parentOf: (sessionKey: string) => select('fork_key = ? ORDER BY rowid DESC LIMIT 1', sessionKey)[0],
    /** Executed, and not ended yet. */
    inFlight: () => select(`stage IN ('scheduled', 'executed', 'launched') ORDER BY rowid`),
    /** Ended before any launch, with a new transcript still in the agent's folder. */
    leftBehind: () =>
      select(`stage IN ('rejected', 'superseded', 'expired') AND doc ->> '$.plan.prepared'
        AND doc ->> '$.plan.launch' IS NULL AND doc ->> '$.continuation.transfer' IS NOT NULL`),
    /** A failed one counts, as the person may have carried on in its successor. */
    returnsDue: (now: string) => select(`stage IN ('verified', 'failed') AND doc ->> 'return_at' <= ?`, now),
    put(handoff: Handoff): void {
      const update = 'fork_key = excluded.fork_key, stage = excluded.stage, doc = excluded.doc';
      db.sql(`INSERT INTO handoffs VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET ${update}`).run(
        handoff.id,
        handoff.session_key,
        forkKey(handoff),
        handoff.stage,
        JSON.stringify(handoff),
      );
      withHandoffs.add(handoff.session_key);
    },
  };
}
