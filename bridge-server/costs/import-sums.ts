import { MONEY_DECIMALS, type Money, toUsd } from '../../shared/costs/money.ts';
import type { StatementLine } from '../../shared/costs/statement.ts';
import type { Ledger } from './ledger.ts';

/** SQLite's integers hold a sum of billionths of a dollar, but not one of `Money`. A number has 15 sure digits. */
export const toNanos = (usd: number) => BigInt(Math.round(Number((usd * 1e9).toPrecision(15))));
export const fromNanos = (nanos: bigint): Money => nanos * 10n ** BigInt(MONEY_DECIMALS - 9);

export interface ImportSum extends Omit<StatementLine, 'slot' | 'account' | 'until' | 'usd'> {
  nano_usd: string;
}

/** The latest import that has a slot speaks for it. */
const LINES_IN_FORCE = `
  import_lines AS line
  WHERE nano_usd IS NOT NULL AND NOT EXISTS (SELECT 1 FROM import_lines WHERE slot = line.slot AND import > line.import)`;

const SUM_LINES_IN_FORCE = `
  INSERT INTO import_sums
  SELECT json_object(
    'kind', kind, 'at', at, 'vendor', vendor, 'item', item, 'project', project, 'labels', json(labels),
    'nano_usd', CAST(sum(nano_usd) AS TEXT)
  )
  FROM ${LINES_IN_FORCE}
  GROUP BY kind, at, vendor, item, project, labels`;

/** Only inside a transaction. A bill can have half a million lines, so they are summed once and not for each report. */
export function sumImports(ledger: Ledger): void {
  ledger.sql('DELETE FROM import_sums').run();
  ledger.sql(SUM_LINES_IN_FORCE).run();
  ledger.revise();
}

// A file restates an earlier one when it repeats most of that one's charges for an account, between its own first and
// last. The parts of an export that was split into several files repeat none.
const DROP_WHAT_IS_NOT_RESTATED = `
  WITH spans AS (SELECT account, min(at) AS first, max(at) AS last FROM import_lines WHERE import = ?1 GROUP BY account),
  earlier AS MATERIALIZED (
    SELECT line.*, (SELECT max(import) FROM import_lines WHERE slot = line.slot) AS latest
    FROM import_lines AS line JOIN spans USING (account)
    WHERE import < ?1 AND nano_usd IS NOT NULL AND at BETWEEN first AND last
  ),
  restated AS (SELECT import, account FROM earlier GROUP BY import, account HAVING avg(latest = ?1) > 0.5)
  INSERT INTO import_lines
  SELECT ?1, slot, account, kind, at, vendor, item, project, labels, NULL
  FROM earlier JOIN restated USING (import, account) WHERE latest = import`;

const REPLACED = `
  SELECT count(*) AS count, CAST(sum(nano_usd) AS TEXT) AS nanos FROM import_lines AS line
  WHERE import < ?1 AND nano_usd IS NOT NULL
    AND (SELECT min(import) FROM import_lines WHERE slot = line.slot AND import > line.import) = ?1`;

/** Only inside a transaction, for the newest import. Gives what had counted until it came. */
export function replaceEarlierLines(ledger: Ledger, number: number): { lines: number; usd: number } {
  ledger.sql(DROP_WHAT_IS_NOT_RESTATED).run(number);
  const found = ledger.sql(REPLACED).get(number);
  return { lines: Number(found?.count), usd: toUsd(fromNanos(BigInt(String(found?.nanos ?? 0)))) };
}

/** `from` and `to` are compared with the start of a line's time. */
export const importSums = (ledger: Ledger, from: string, to: string) =>
  ledger.docs<ImportSum>(`SELECT doc FROM import_sums WHERE substr(doc ->> 'at', 1, 10) BETWEEN ? AND ?`, from, to);
