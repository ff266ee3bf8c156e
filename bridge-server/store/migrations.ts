/**
 * Entry N takes a database from format N to N + 1. A released entry never changes.
 * Records are JSON in `doc`; a column exists only where a query needs it.
 */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    category TEXT NOT NULL,
    kind TEXT NOT NULL,
    actor TEXT NOT NULL,
    session_key TEXT,
    summary TEXT NOT NULL,
    data TEXT,
    hash TEXT
  ) STRICT;
  CREATE INDEX events_of_session ON events (session_key);
  CREATE INDEX events_by_kind ON events (session_key, category, kind);
  CREATE INDEX tool_events ON events (id) WHERE category = 'tool';
  CREATE INDEX decision_events ON events (id) WHERE category = 'decision';
  CREATE INDEX kept_events ON events (id) WHERE hash IS NOT NULL;
  CREATE INDEX decisions_of_session ON events (session_key) WHERE category = 'decision';
  CREATE TRIGGER decisions_never_change BEFORE UPDATE ON events WHEN old.hash IS NOT NULL
    BEGIN SELECT RAISE(ABORT, 'decisions are append-only'); END;
  CREATE TRIGGER decisions_are_kept BEFORE DELETE ON events WHEN old.hash IS NOT NULL
    BEGIN SELECT RAISE(ABORT, 'decisions are append-only'); END;

  CREATE TABLE event_counts (
    session_key TEXT, category TEXT, kind TEXT, n INTEGER NOT NULL, PRIMARY KEY (session_key, category, kind)
  ) STRICT, WITHOUT ROWID;
  CREATE TRIGGER uncount_event AFTER DELETE ON events BEGIN
    UPDATE event_counts SET n = n - 1 WHERE (session_key, category, kind) = (old.session_key, old.category, old.kind);
    DELETE FROM event_counts WHERE (session_key, category, kind, n) = (old.session_key, old.category, old.kind, 0);
  END;

  CREATE TABLE sessions (key TEXT PRIMARY KEY, doc TEXT NOT NULL) STRICT;
  CREATE TABLE actions (id TEXT PRIMARY KEY, status TEXT NOT NULL, doc TEXT NOT NULL) STRICT;
  CREATE INDEX actions_by_status ON actions (status);
  CREATE TABLE handoffs (
    id TEXT PRIMARY KEY,
    session_key TEXT NOT NULL,
    fork_key TEXT,
    stage TEXT,
    doc TEXT NOT NULL
  ) STRICT;
  CREATE INDEX handoffs_of_session ON handoffs (session_key);
  CREATE INDEX handoffs_by_fork ON handoffs (fork_key);
  CREATE INDEX handoffs_by_stage ON handoffs (stage);
  CREATE TABLE tokens (hash TEXT PRIMARY KEY, name TEXT UNIQUE, doc TEXT NOT NULL) STRICT;
  CREATE TABLE approvers (id TEXT PRIMARY KEY, doc TEXT NOT NULL) STRICT;
  CREATE TABLE notes (name TEXT PRIMARY KEY, doc TEXT NOT NULL) STRICT;

  CREATE TABLE jobs (id TEXT PRIMARY KEY, client TEXT NOT NULL, status TEXT NOT NULL, doc TEXT NOT NULL) STRICT;
  CREATE INDEX jobs_of_client ON jobs (client);
  CREATE INDEX jobs_by_status ON jobs (status);
  CREATE TABLE attempts (job_id TEXT, number INTEGER, doc TEXT NOT NULL, PRIMARY KEY (job_id, number)) STRICT;
  CREATE TABLE job_messages (job_id TEXT, number INTEGER, doc TEXT NOT NULL, PRIMARY KEY (job_id, number)) STRICT;
  CREATE TABLE job_bulk (job_id TEXT, part TEXT, at TEXT NOT NULL, doc TEXT NOT NULL, PRIMARY KEY (job_id, part)) STRICT;
  CREATE TABLE idempotency (key TEXT PRIMARY KEY, at TEXT NOT NULL, doc TEXT NOT NULL) STRICT;

  CREATE TABLE templates (id TEXT PRIMARY KEY, doc TEXT NOT NULL) STRICT;
  CREATE TABLE runs (id TEXT PRIMARY KEY, client TEXT NOT NULL, asks INTEGER NOT NULL, doc TEXT NOT NULL) STRICT;
  CREATE INDEX runs_of_client ON runs (client);
  CREATE INDEX asking_runs ON runs (id) WHERE asks;

  CREATE TABLE projects (id TEXT PRIMARY KEY, doc TEXT NOT NULL) STRICT;
  CREATE TABLE deck_entries (
    project TEXT, kind TEXT, id TEXT, updated_at TEXT NOT NULL, doc TEXT NOT NULL, PRIMARY KEY (project, kind, id)
  ) STRICT;
  CREATE INDEX open_decisions ON deck_entries (project) WHERE kind = 'decision' AND doc ->> 'answer' IS NULL;
  `,
];
