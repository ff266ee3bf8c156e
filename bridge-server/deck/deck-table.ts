import type { Edit, Holdings } from '../../shared/deck/holdings.ts';
import type { Entries, Kind, Project } from '../../shared/deck/model.ts';
import type { Removed } from '../../shared/deck/projects.ts';
import type { Database } from '../store/database.ts';

export type DeckTable = ReturnType<typeof deckTable>;

const REMOVED = 'removed_projects';
const OF_KIND = 'FROM deck_entries WHERE project = ? AND kind = ?';

export function deckTable(db: Database) {
  const entries = <Of extends Kind>(kind: Of, project: string) =>
    db.docs<Entries[Of]>(`SELECT doc ${OF_KIND} ORDER BY updated_at DESC, id`, project, kind);

  const removedProjects = () => db.note<Removed[]>(REMOVED) ?? [];

  return {
    entries,
    projects: () => db.docs<Project>('SELECT doc FROM projects ORDER BY id'),

    holdings: (project: Project): Holdings => ({
      project,
      all: (kind) => entries(kind, project.id),
      get: <Of extends Kind>(kind: Of, id: string) =>
        db.docs<Entries[Of]>(`SELECT doc ${OF_KIND} AND id = ?`, project.id, kind, id).at(0),
    }),

    openDecisions(project: string): number {
      const waiting = "deck_entries WHERE project = ? AND kind = 'decision' AND doc ->> 'answer' IS NULL";
      return Number(db.sql(`SELECT count(*) AS n FROM ${waiting}`).get(project)?.n);
    },

    write(id: string, { project, put, remove }: Edit): void {
      if (project) db.sql('INSERT OR REPLACE INTO projects VALUES (?, ?)').run(id, JSON.stringify(project));
      if (remove) db.sql(`DELETE ${OF_KIND} AND id = ?`).run(id, remove.kind, remove.id);
      if (!put) return;
      const { kind, entry } = put;
      const insert = db.sql('INSERT OR REPLACE INTO deck_entries VALUES (?, ?, ?, ?, ?)');
      insert.run(id, kind, entry.id, entry.updated_at, JSON.stringify(entry));
    },

    removedProjects,

    deleteProject({ id, directory }: Project): void {
      db.setNote(REMOVED, [...removedProjects().filter((other) => other.id !== id), { id, directory }]);
      db.sql('DELETE FROM deck_entries WHERE project = ?').run(id);
      db.sql('DELETE FROM projects WHERE id = ?').run(id);
    },
  };
}
