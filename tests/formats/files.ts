import { join } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import { openLedger } from '../../bridge-server/costs/ledger.ts';
import { openDatabase } from '../../bridge-server/store/database.ts';
import { CHECKOUT } from '../rig/machine.ts';

/** By the name of its file in the state directory. Opening one brings it to the newest format. */
export const DATABASES: Record<string, (path: string) => { close(): void }> = {
  bridgedeck: openDatabase,
  costs: openLedger,
};

export const fixtureOf = (name: string, format: number) => join(CHECKOUT, 'fixtures/formats', `${name}-${format}.db`);

export const formatOf = (db: DatabaseSync) => Number(db.prepare('PRAGMA user_version').get()?.user_version);

export function tablesOf(db: DatabaseSync): string[] {
  const tables = db.prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'").all();
  return tables.map(({ name }) => String(name));
}
