import { closeSync, existsSync, openSync } from 'node:fs';
import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite';
import { Refusal } from '../../shared/refusal.ts';
import { messageOf } from '../../shared/text.ts';
import { MIGRATIONS } from './migrations.ts';
import { RESTORE, storageFault } from './storage-fault.ts';

export type Database = ReturnType<typeof openDatabase>;

/**
 * SQLite gives its side files the mode of the main one. A file that exists is left unopened, as closing it would drop
 * every lock that this process holds on it.
 */
export function createPrivately(path: string): void {
  if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600));
}

function migrate(db: DatabaseSync, path: string, migrations: readonly string[]): void {
  const version = () => Number(db.prepare('PRAGMA user_version').get()?.user_version);
  if (version() === migrations.length) return;
  // Another process may be migrating too, so the format is read again under the lock.
  db.exec('BEGIN IMMEDIATE');
  if (version() > migrations.length) {
    const message = `${path} has format ${version()}, and this version reads up to ${migrations.length}.`;
    db.close();
    throw new Refusal('NEWER_FORMAT', message, 'Upgrade Bridgedeck.');
  }
  for (const sql of migrations.slice(version())) db.exec(sql);
  db.exec(`PRAGMA user_version = ${migrations.length}; COMMIT`);
}

function connect(path: string, migrations: readonly string[]): DatabaseSync {
  // Past a limit on file size, a write should fail and be named. The signal would end the process without a word.
  if (!process.listenerCount('SIGXFSZ')) process.on('SIGXFSZ', () => {});
  createPrivately(path);
  try {
    const db = new DatabaseSync(path, { timeout: 2000 });
    db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY');
    migrate(db, path, migrations);
    return db;
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const hint = storageFault(error)?.hint ?? RESTORE;
    throw new Refusal('BAD_DATABASE', `Cannot open ${path}: ${messageOf(error)}.`, hint);
  }
}

export function openDatabase(path: string, migrations = MIGRATIONS) {
  const db = connect(path, migrations);
  const prepared = new Map<string, StatementSync>();

  function sql(text: string): StatementSync {
    let statement = prepared.get(text);
    if (!statement) {
      statement = db.prepare(text);
      prepared.set(text, statement);
    }
    return statement;
  }

  /** The records in a query's `doc` column. We wrote them, so they are not checked again. */
  function docs<T>(text: string, ...values: SQLInputValue[]): T[] {
    try {
      return sql(text)
        .all(...values)
        .map((row) => JSON.parse(String(row.doc)));
    } catch (error) {
      throw storageFault(error) ?? error;
    }
  }

  return {
    sql,
    docs,
    inTransaction: () => db.isTransaction,
    close: () => db.close(),
    /** Small named values that need no table of their own. */
    note: <T>(name: string): T | undefined => docs<T>('SELECT doc FROM notes WHERE name = ?', name)[0],
    setNote(name: string, value: unknown): void {
      sql('INSERT OR REPLACE INTO notes VALUES (?, ?)').run(name, JSON.stringify(value));
    },
  };
}
