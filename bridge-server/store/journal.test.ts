import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { iso } from '../../shared/time.ts';
import { openDatabase } from './database.ts';
import { openJournal } from './journal.ts';

const AT = '2027-01-02T00:00:00.000Z';

function setUp() {
  const folder = mkdtempSync(join(tmpdir(), 'bridgedeck-'));
  const path = join(folder, 'test.db');
  const db = openDatabase(path);
  onTestFinished(() => {
    db.close();
    rmSync(folder, { recursive: true });
  });
  const journal = openJournal(db);
  const heard: string[] = [];
  journal.subscribe((events) => heard.push(...events.map(({ summary }) => summary)), new AbortController().signal);
  const write = (summary: string, alsoDo = () => {}) =>
    journal.transact(() => {
      journal.append({ at: AT, category: 'agent', kind: 'note', actor: 'test', session_key: null, summary });
      alsoDo();
    });
  return {
    path,
    db,
    journal,
    heard,
    write,
    stored: () => journal.events.after(0, 10_000).map(({ summary }) => summary),
  };
}

test('work that throws is undone, on disk and in memory, and spares the rest of its commit', async () => {
  const { journal, heard, write, stored } = setUp();
  let undone = false;
  const spoil = () => {
    journal.onRollback(() => {
      undone = true;
    });
    throw new Error('No');
  };
  const results = await Promise.allSettled([write('first'), write('spoilt', spoil), write('last')]);
  expect(results.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
  expect([stored(), heard, undone]).toEqual([['first', 'last'], ['first', 'last'], true]);
});

test('a full disk is named, keeps exactly what was acknowledged, and is recovered from', async () => {
  const { db, heard, write, stored } = setUp();
  await write('before');
  db.sql('PRAGMA max_page_count = 1').get();
  const [small, large] = await Promise.allSettled([write('small'), write('x'.repeat(100_000))]);
  expect(large.reason).toMatchObject({ code: 'STORAGE_UNAVAILABLE', message: expect.stringMatching('disk is full') });

  db.sql('PRAGMA max_page_count = 10000').get();
  await write('after');
  expect(stored()).toEqual(small.status === 'fulfilled' ? ['before', 'small', 'after'] : ['before', 'after']);
  expect(heard).toEqual(stored());
});

test('a flood is pruned to the cap in batches, and no id is ever used again', async () => {
  const { journal, write, stored } = setUp();
  await Promise.all(Array.from({ length: 4500 }, (_, index) => write(`${index + 1}`)));
  while (await journal.transact(() => journal.events.prune('2000', 3)));
  expect(stored()).toEqual(['4498', '4499', '4500']);
  while (await journal.transact(() => journal.events.prune('2100', 3)));
  await write('next');
  expect(journal.events.lastId()).toBe(4501);
});

test('running totals agree with the rows after a rollback and after pruning', async () => {
  const { journal } = setUp();
  const add = (kind: string, session_key = 'one') =>
    journal.append({ at: AT, category: 'agent', kind, actor: 'test', session_key, summary: '' });
  const query = { categories: ['agent'], session_key: 'one', limit: 100 } as const;
  const totals = () => [query, { ...query, kinds: ['failure'] }, { ...query, since_id: 0 }].map(journal.events.count);

  await journal.transact(() => [add('failure'), add('note'), add('note'), add('note', 'two')]);
  const spoilt = journal.transact(() => {
    add('failure');
    throw new Error('No');
  });
  await expect(spoilt).rejects.toThrow('No');
  expect(totals()).toEqual([3, 1, 3]);

  await journal.transact(() => journal.events.prune(AT, 2));
  expect(totals()).toEqual([1, 0, 1]);
});

test("work waits out another program's lock without stopping the process, and keeps its order", async () => {
  const { path, write, stored } = setUp();
  using other = new DatabaseSync(path);
  other.exec('BEGIN IMMEDIATE');
  const first = write('first');
  await sleep(50);
  const second = write('second');
  other.exec('COMMIT');
  await Promise.all([first, second]);
  expect(stored()).toEqual(['first', 'second']);
});

test('rows dated in the future are kept, but do not hold back the pruning of older ones', async () => {
  const { journal, stored } = setUp();
  const dated = ['9000', '2001', '9001', iso(Date.now()), '2002', 'last'];
  await journal.transact(() => {
    for (const at of dated)
      journal.append({ at, category: 'agent', kind: 'note', actor: '', session_key: null, summary: at });
  });
  await journal.transact(() => journal.events.prune('2010', 100));
  expect(stored()).toEqual(dated.slice(2));
});
