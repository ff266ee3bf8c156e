import { dirname } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import { stampOf } from '../../bridge-server/agents/process-tree.ts';
import { chainHash, type Decision } from '../../bridge-server/store/chain.ts';
import { CHECKOUT, type Machine } from '../rig/machine.ts';
import { tablesOf } from './files.ts';

/** Each path and id of this machine, with what stands for it. Claude Code names a project's folder after its path. */
export function placeholders({ root }: Machine): [real: string, placeholder: string][] {
  const bootId = stampOf(process.pid)?.match(/^[\w-]{36}/) ?? [];
  return [
    [root, '/machine'],
    [root.replace(/\W/g, '-'), '-machine'],
    [dirname(process.execPath), '/node'],
    [CHECKOUT, '/checkout'],
    ...bootId.map((id): [string, string] => [id, 'boot']),
  ];
}

function rechain(db: DatabaseSync): void {
  let hash: string | undefined;
  for (const row of db.prepare('SELECT * FROM events WHERE hash IS NOT NULL ORDER BY id').all()) {
    const event: Decision = JSON.parse(JSON.stringify(row));
    hash = chainHash(hash, { ...event, data: JSON.parse(String(row.data ?? '{}')) });
    db.prepare('UPDATE events SET hash = ? WHERE id = ?').run(hash, event.id);
  }
}

/** The audit log holds paths too, so its guard is lifted meanwhile and its chain is made again. */
export function scrub(db: DatabaseSync, machine: Machine): void {
  const triggers = db.prepare("SELECT name, sql FROM sqlite_schema WHERE type = 'trigger'").all();
  for (const { name } of triggers) db.exec(`DROP TRIGGER ${name}`);
  for (const table of tablesOf(db)) {
    for (const { name } of db.prepare("SELECT name FROM pragma_table_info(?) WHERE type = 'TEXT'").all(table)) {
      const replace = db.prepare(`UPDATE ${table} SET "${name}" = replace("${name}", ?, ?)`);
      for (const pair of placeholders(machine)) replace.run(...pair);
    }
  }
  if (tablesOf(db).includes('events')) rechain(db);
  for (const { sql } of triggers) db.exec(String(sql));
}
