import { EventEmitter, once } from 'node:events';
import type { JournalEvent, NewEvent } from '../../shared/events.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { Database } from './database.ts';
import { eventTable } from './event-table.ts';
import { isLocked, storageFault } from './storage-fault.ts';

/** In ms: how long work waits for another program's lock, and how often it tries. */
const [LOCK_PATIENCE, LOCK_RETRY] = [2000, 20];

interface Work {
  /** Runs inside the transaction, and gives what settles its promise after the commit. */
  run(): () => void;
  fail(error: unknown): void;
}

export type Journal = ReturnType<typeof openJournal>;

/**
 * Every write goes through here. Work that arrives in one turn of the event loop shares one commit, and nobody
 * hears of a change, as an answer or as an event, before it is on disk.
 */
export function openJournal(db: Database) {
  // SQLite's own wait would stop every reader too.
  db.sql('PRAGMA busy_timeout = 5').run();
  const events = eventTable(db);
  const bus = new EventEmitter<{ commit: [JournalEvent[]] }>().setMaxListeners(0);
  let queue: Work[] = [];
  // Inserted just before the commit: inside a savepoint, SQLite would copy every page that each one touches.
  let appended: NewEvent[] = [];
  let undos: (() => void)[] = [];
  const beforeCommit: (() => void)[] = [];

  function append(event: NewEvent): void {
    appended.push(event);
  }

  function undoFrom(count: number): void {
    for (const undo of undos.splice(count).reverse()) undo();
  }

  /** One piece of work is all or nothing, and cannot spoil the others in its commit. */
  function isolate(work: Work): () => void {
    const [eventCount, undoCount] = [appended.length, undos.length];
    db.sql('SAVEPOINT work').run();
    let settle: () => void;
    try {
      settle = work.run();
    } catch (error) {
      // A full disk ends the whole transaction.
      if (!db.inTransaction()) throw error;
      db.sql('ROLLBACK TO work').run();
      appended.length = eventCount;
      undoFrom(undoCount);
      if (error instanceof Refusal && error.record) append(error.record);
      settle = () => work.fail(error);
    }
    db.sql('RELEASE work').run();
    return settle;
  }

  function flush(patience = 0): void {
    const batch = queue;
    queue = [];
    appended = [];
    undos = [];
    if (!batch.length) return;
    let settlers: (() => void)[];
    let committed: JournalEvent[];
    try {
      db.sql('BEGIN IMMEDIATE').run();
      settlers = batch.map(isolate);
      committed = events.append(appended);
      for (const write of beforeCommit) write();
      db.sql('COMMIT').run();
    } catch (error) {
      if (isLocked(error) && !db.inTransaction() && patience > 0) {
        queue = batch;
        setTimeout(flush, LOCK_RETRY, patience - LOCK_RETRY);
        return;
      }
      if (db.inTransaction()) db.sql('ROLLBACK').run();
      undoFrom(0);
      for (const work of batch) work.fail(error);
      return;
    }
    for (const settle of settlers) settle();
    if (committed.length) bus.emit('commit', committed);
  }

  async function nextCommit(signal: AbortSignal): Promise<void> {
    await once(bus, 'commit', { signal }).catch(() => {});
  }

  return {
    events,
    flush,
    /** Only inside `transact`. */
    append,
    /** Only inside `transact`: how to take back a change that was made in memory. */
    onRollback: (undo: () => void) => void undos.push(undo),
    /** For writes that are worth making only once per commit. */
    onBeforeCommit: (write: () => void) => void beforeCommit.push(write),

    /** `work` is synchronous, so it reads and writes with nothing in between. */
    transact<T>(work: () => T): Promise<T> {
      return new Promise((resolve, reject) => {
        const fail = (error: unknown) => reject(storageFault(error) ?? error);
        const run = () => {
          const value = work();
          return () => resolve(value);
        };
        if (queue.push({ run, fail }) === 1) setImmediate(flush, LOCK_PATIENCE);
      });
    },

    subscribe(listener: (committed: JournalEvent[]) => void, signal: AbortSignal): void {
      bus.on('commit', listener);
      signal.addEventListener('abort', () => bus.off('commit', listener), { once: true });
    },

    /** Waits while `unchanged` holds, for `seconds` at most. */
    async waitWhile(unchanged: () => boolean, seconds: number, signal: AbortSignal): Promise<void> {
      const deadline = new AbortController();
      const timer = setTimeout(() => deadline.abort(), seconds * 1000);
      const stop = AbortSignal.any([signal, deadline.signal]);
      try {
        while (!stop.aborted && unchanged()) await nextCommit(stop);
      } finally {
        clearTimeout(timer);
      }
    },
  };
}
