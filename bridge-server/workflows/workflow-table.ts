import type { Run } from '../../shared/workflows/run.ts';
import type { Template } from '../../shared/workflows/template.ts';
import { type Page, pageOf } from '../jobs/job-table.ts';
import type { Database } from '../store/database.ts';

export type WorkflowTable = ReturnType<typeof workflowTable>;

export function workflowTable(db: Database) {
  return {
    templates: () => db.docs<Template>('SELECT doc FROM templates ORDER BY id'),
    template: (id: string) => db.docs<Template>('SELECT doc FROM templates WHERE id = ?', id)[0],
    putTemplate: (template: Template) =>
      void db.sql('INSERT OR REPLACE INTO templates VALUES (?, ?)').run(template.id, JSON.stringify(template)),
    deleteTemplate: (id: string) => void db.sql('DELETE FROM templates WHERE id = ?').run(id),

    run: (id: string) => db.docs<Run>('SELECT doc FROM runs WHERE id = ?', id)[0],
    runs: (page: Page) => pageOf<Run>(db, 'runs', page),

    putRun(run: Run): void {
      const asks = Number(run.steps.some(({ status }) => status === 'needs_approval'));
      const update = 'asks = excluded.asks, doc = excluded.doc';
      const upsert = db.sql(`INSERT INTO runs VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET ${update}`);
      upsert.run(run.id, run.client, asks, JSON.stringify(run));
    },

    /** Those that could start a step without being resumed. */
    liveRuns: () => db.docs<Run>(`SELECT doc FROM runs WHERE doc ->> 'status' IN ('running', 'needs_you')`),

    /** Those with a step that waits for an approval. */
    askingRuns: () => db.docs<Run>('SELECT doc FROM runs WHERE asks'),
  };
}
