import { MONEY_DECIMALS, type Money, toUsd } from '../../shared/costs/money.ts';
import type { StatementLine } from '../../shared/costs/statement.ts';
import { DAY } from '../../shared/time.ts';
import type { Ledger } from './ledger.ts';

/** SQLite's integers hold a sum of billionths of a dollar, but not one of `Money`. A number has 15 sure digits. */
export const toNanos = (usd: number) => BigInt(Math.round(Number((usd * 1e9).toPrecision(15))));
export const fromNanos = (nanos: bigint): Money => nanos * 10n ** BigInt(MONEY_DECIMALS - 9);

export interface ImportSum extends Omit<StatementLine, 'id' | 'slot' | 'usd'> {
  nano_usd: string;
}

/** A span of time, in ms, for which a vendor's own bill is in the ledger. */
interface Covered {
  vendor: string;
  start: number;
  end: number;
}

/** The latest import that has a slot speaks for it. */
const LINES_IN_FORCE = `
  import_lines AS line WHERE NOT EXISTS (SELECT 1 FROM import_lines WHERE slot = line.slot AND import > line.import)`;

const SUM_LINES_IN_FORCE = `
  INSERT INTO import_sums
  SELECT json_object(
    'kind', kind, 'at', at, 'vendor', vendor, 'item', item, 'project', project, 'labels', json(labels),
    'nano_usd', CAST(sum(nano_usd) AS TEXT)
  )
  FROM ${LINES_IN_FORCE}
  GROUP BY kind, at, vendor, item, project, labels`;

// The vendors export whole days in UTC, and leave out a day without spend. No export tells of the time after it.
const COVERED = `
  SELECT json_object(
    'vendor', vendor,
    'start', unixepoch(min(at), 'start of day') * 1000,
    'end', min(unixepoch(max(at), 'start of day') * 1000 + ${DAY}, unixepoch(doc ->> 'imported_at', 'subsec') * 1000)
  ) AS doc
  FROM import_lines JOIN imports ON number = import WHERE kind <> 'revenue' GROUP BY import, vendor`;

/** Only inside a transaction. A bill can have half a million lines, so they are summed once and not for each report. */
export function sumImports(ledger: Ledger): void {
  ledger.sql('DELETE FROM import_sums').run();
  ledger.sql(SUM_LINES_IN_FORCE).run();
  ledger.setNote('covered', ledger.docs<Covered>(COVERED));
  ledger.revise();
}

/** What counts now of the charges that `lines` tell of. */
export function linesInSlots(ledger: Ledger, lines: StatementLine[]): { lines: number; usd: number } {
  const query = `
    SELECT count(*) AS count, CAST(sum(nano_usd) AS TEXT) AS nanos
    FROM ${LINES_IN_FORCE} AND slot IN (SELECT value FROM json_each(?))`;
  const found = ledger.sql(query).get(JSON.stringify(lines.map(({ slot }) => slot)));
  return { lines: Number(found?.count), usd: toUsd(fromNanos(BigInt(String(found?.nanos ?? 0)))) };
}

export const coveredSpans = (ledger: Ledger) => ledger.note<Covered[]>('covered') ?? [];

/** `from` and `to` are compared with the start of a line's time. */
export const importSums = (ledger: Ledger, from: string, to: string) =>
  ledger.docs<ImportSum>(`SELECT doc FROM import_sums WHERE substr(doc ->> 'at', 1, 10) BETWEEN ? AND ?`, from, to);
