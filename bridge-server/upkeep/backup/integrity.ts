import { DatabaseSync } from 'node:sqlite';

/** Throws SQLite's first complaint about a database. */
export function requireIntact(path: string): void {
  using db = new DatabaseSync(path);
  const verdict = db.prepare('PRAGMA integrity_check(1)').get()?.integrity_check;
  if (verdict !== 'ok') throw new Error(`the database is damaged (${verdict})`);
}
