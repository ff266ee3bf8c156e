import { createHash, hash } from 'node:crypto';
import { toUsd } from '../../shared/costs/money.ts';
import type { CostImport } from '../../shared/costs/report.ts';
import type { Statement, StatementLine } from '../../shared/costs/statement.ts';
import { Refusal } from '../../shared/refusal.ts';
import { label } from '../../shared/text.ts';
import { iso } from '../../shared/time.ts';
import { coveredBy } from './covered.ts';
import { fromNanos, replaceEarlierLines, sumImports, toNanos } from './import-sums.ts';
import type { Ledger } from './ledger.ts';

const ROWS_NAMED = 100;
/** A tab needs nobody's consent to offer a file, so only the newest offers are kept. */
const OFFERS_KEPT = 10;

export interface ReadyImport {
  summary: CostImport;
  lines: StatementLine[];
}

/** Shorter, and it keeps customers' names out of the ledger. */
const digest = (key: string) => hash('sha256', key, 'base64').slice(0, 16);

export function readyImport(name: string, statement: Statement): ReadyImport {
  const { kind, format, unreadable, left_out } = statement;
  const lines = statement.lines.map((line) => ({
    ...line,
    slot: digest(line.slot),
    account: line.account && digest(line.account),
  }));
  const contents = lines.reduce((sum, line) => sum.update(JSON.stringify(line)), createHash('sha256'));
  const days = lines.map(({ at }) => at.slice(0, 10)).sort();
  const summary = {
    id: contents.digest('hex').slice(0, 12),
    name: label(name),
    kind,
    format,
    imported_at: iso(Date.now()),
    lines: lines.length,
    usd: toUsd(fromNanos(lines.reduce((sum, { usd }) => sum + toNanos(usd), 0n))),
    from: days[0] ?? '',
    to: days.at(-1) ?? '',
    unreadable: unreadable.slice(0, ROWS_NAMED),
    unreadable_count: unreadable.length,
    left_out: left_out.slice(0, ROWS_NAMED),
    left_out_count: left_out.length,
  };
  return { summary, lines };
}

/** Newest first. */
export const listImports = (ledger: Ledger) => ledger.docs<CostImport>('SELECT doc FROM imports ORDER BY number DESC');

const take = (ledger: Ledger, id: string) =>
  ledger.docs<CostImport>('DELETE FROM imports WHERE id = ? RETURNING doc', id)[0];

function insert(ledger: Ledger, { summary, lines }: ReadyImport): CostImport {
  // The same lines again are the newest word on their charges, but say nothing of the time since they were first read.
  const imported_at = take(ledger, summary.id)?.imported_at ?? summary.imported_at;
  const covered = JSON.stringify(coveredBy(lines, Date.parse(imported_at)));
  const number = Number(
    ledger.sql(`INSERT INTO imports VALUES (NULL, ?, '', ?)`).run(summary.id, covered).lastInsertRowid,
  );
  const save = ledger.sql('INSERT INTO import_lines VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)');
  for (const { slot, account, kind, at, vendor, item, project, labels, usd } of lines)
    save.run(number, slot, account, kind, at, vendor, item, project, JSON.stringify(labels), toNanos(usd));
  const doc = { ...summary, imported_at, replaced: replaceEarlierLines(ledger, number) };
  ledger.sql('UPDATE imports SET doc = ? WHERE number = ?').run(JSON.stringify(doc), number);
  sumImports(ledger);
  return doc;
}

export const addImport = (ledger: Ledger, ready: ReadyImport) => ledger.write(() => insert(ledger, ready));

/** Lines that it had replaced count again. */
export function removeImport(ledger: Ledger, id: string): CostImport {
  return ledger.write(() => {
    const removed = take(ledger, id);
    if (!removed) {
      const message = `No import has the id ${JSON.stringify(label(id, 40))}.`;
      throw new Refusal('IMPORT_NOT_FOUND', message, '"bridgedeck costs imports" lists them.');
    }
    sumImports(ledger);
    return removed;
  });
}

/** Keeps an import out of the figures while the person decides on it. */
export function stageImport(ledger: Ledger, ready: ReadyImport): void {
  ledger.write(() => {
    ledger.sql('INSERT OR REPLACE INTO staged_imports VALUES (?, ?)').run(ready.summary.id, JSON.stringify(ready));
    const newest = `SELECT rowid FROM staged_imports ORDER BY rowid DESC LIMIT ${OFFERS_KEPT}`;
    ledger.sql(`DELETE FROM staged_imports WHERE rowid NOT IN (${newest})`).run();
  });
}

/** False when that import is neither staged nor made already. */
export function addStagedImport(ledger: Ledger, id: string): boolean {
  return ledger.write(() => {
    const [ready] = ledger.docs<ReadyImport>('DELETE FROM staged_imports WHERE id = ? RETURNING doc', id);
    if (ready) insert(ledger, ready);
    return listImports(ledger).some((made) => made.id === id);
  });
}
