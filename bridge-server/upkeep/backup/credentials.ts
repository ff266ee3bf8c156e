import { DatabaseSync } from 'node:sqlite';
import type { Database } from '../../store/database.ts';

const TABLES = { tokens: 'hash', approvers: 'id' };

/** A database that is lost or damaged vouches for nothing. */
function stillValid(path: string, table: keyof typeof TABLES): Map<unknown, string> {
  try {
    using db = new DatabaseSync(path, { readOnly: true });
    const rows = db.prepare(`SELECT ${TABLES[table]} AS key, doc FROM ${table}`).all();
    return new Map(rows.map(({ key, doc }) => [key, String(doc)]));
  } catch {
    return new Map();
  }
}

/** Keeps only the tokens and approvers that the database being replaced also has. Names those that it removes. */
export function dropRevoked(restored: Database, replacedPath: string) {
  function drop(table: keyof typeof TABLES): string[] {
    const valid = stillValid(replacedPath, table);
    const rows = restored.sql(`SELECT ${TABLES[table]} AS key, doc ->> 'name' AS name FROM ${table}`).all();
    return rows.flatMap(({ key = null, name }) => {
      // The later record has a passkey's newest counter.
      const doc = valid.get(key);
      if (doc) restored.sql(`UPDATE ${table} SET doc = ? WHERE ${TABLES[table]} = ?`).run(doc, key);
      else restored.sql(`DELETE FROM ${table} WHERE ${TABLES[table]} = ?`).run(key);
      return !doc && name ? [String(name)] : [];
    });
  }
  return { tokens: drop('tokens'), approvers: drop('approvers') };
}
