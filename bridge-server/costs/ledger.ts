import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '../../shared/text.ts';
import { type Database, openDatabase } from '../store/database.ts';
import { storageFault } from '../store/storage-fault.ts';

const RETRY_DELAY = 50;

/** As for the relay's database, a released entry never changes. No column holds anything that was said in a session. */
const MIGRATIONS = [
  `
  CREATE TABLE circumstances (id INTEGER PRIMARY KEY, doc TEXT NOT NULL UNIQUE) STRICT;
  CREATE TABLE responses (
    circumstances INTEGER NOT NULL,
    quarter INTEGER NOT NULL,
    id TEXT NOT NULL UNIQUE,
    seniority INTEGER NOT NULL,
    at INTEGER NOT NULL,
    input INTEGER NOT NULL,
    output INTEGER NOT NULL,
    cache_read INTEGER NOT NULL,
    cache_write INTEGER NOT NULL,
    cache_write_1h INTEGER NOT NULL,
    web_searches INTEGER NOT NULL,
    -- In this order they are summed without sorting.
    PRIMARY KEY (circumstances, quarter, id)
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE response_sums (
    circumstances INTEGER NOT NULL, quarter INTEGER NOT NULL, doc TEXT NOT NULL, PRIMARY KEY (circumstances, quarter)
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE bookmarks (
    path TEXT PRIMARY KEY, version TEXT NOT NULL, unreadable INTEGER NOT NULL, doc TEXT NOT NULL
  ) STRICT;

  CREATE TABLE imports (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, doc TEXT NOT NULL, covered TEXT NOT NULL
  ) STRICT;
  CREATE TABLE import_lines (
    import INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    slot TEXT NOT NULL,
    account TEXT,
    kind TEXT NOT NULL,
    at TEXT NOT NULL,
    vendor TEXT NOT NULL,
    item TEXT NOT NULL,
    project TEXT,
    labels TEXT NOT NULL,
    -- Null where the import dropped the charge.
    nano_usd INTEGER
  ) STRICT;
  CREATE INDEX lines_by_slot ON import_lines (slot, import);
  CREATE TABLE import_sums (doc TEXT NOT NULL) STRICT;
  CREATE TABLE staged_imports (id TEXT NOT NULL UNIQUE, doc TEXT NOT NULL) STRICT;

  CREATE TABLE notes (name TEXT PRIMARY KEY, doc TEXT NOT NULL) STRICT;
  `,
];

/** Of two processes that both switch a new file to WAL, SQLite refuses one at once, where otherwise it would wait. */
function connect(path: string, triesLeft = 5): Database {
  try {
    return openDatabase(path, MIGRATIONS);
  } catch (error) {
    if (!triesLeft || !messageOf(error).includes('database is locked')) throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_DELAY);
    return connect(path, triesLeft - 1);
  }
}

export type Ledger = ReturnType<typeof openLedger>;

/** The relay and any number of commands may have it open at once. */
export function openLedger(path: string) {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const db = connect(path);
  // Nothing that answers requests waits here, and a large import holds the lock for seconds.
  db.sql('PRAGMA busy_timeout = 60000').get();
  // Closing syncs it, and a connection is open only for one task.
  db.sql('PRAGMA synchronous = NORMAL').run();
  // Each commit of a scan touches most of the index of ids, and a checkpoint waits for the disk.
  db.sql('PRAGMA wal_autocheckpoint = 8000').get();
  const revision = () => db.note<number>('revision') ?? 0;

  function transaction<T>(mode: 'IMMEDIATE' | 'DEFERRED', work: () => T): T {
    try {
      db.sql(`BEGIN ${mode}`).run();
      const result = work();
      db.sql('COMMIT').run();
      return result;
    } catch (error) {
      if (db.inTransaction()) db.sql('ROLLBACK').run();
      throw storageFault(error) ?? error;
    }
  }

  return {
    ...db,
    path,
    write: <T>(work: () => T) => transaction('IMMEDIATE', work),
    /** Sees the ledger as it is at one moment. */
    read: <T>(work: () => T) => transaction('DEFERRED', work),
    /** Rises whenever a figure may have changed, whichever process changed it. */
    revision,
    revise: () => db.setNote('revision', revision() + 1),
    [Symbol.dispose]: db.close,
  };
}
