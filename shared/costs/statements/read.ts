import type * as z from 'zod';
import { parse } from '../../parse.ts';
import { Refusal } from '../../refusal.ts';
import { label } from '../../text.ts';
import { DAY } from '../../time.ts';
import { remembered } from '../remembered.ts';
import {
  MAX_STATEMENT_BYTES,
  type Statement,
  type StatementLine,
  type StatementOptions,
  statementOptions,
} from '../statement.ts';
import { cellReader } from './cells.ts';
import { anthropic } from './formats/anthropic.ts';
import { focus } from './formats/focus.ts';
import type { Entry, Format } from './formats/format.ts';
import { openai } from './formats/openai.ts';
import { COST, plain } from './formats/plain.ts';
import { stripeBalance, stripePayments } from './formats/stripe.ts';
import { type Header, quoted, Unreadable } from './row.ts';
import { findTable, tooLarge } from './table.ts';
import { mentionsTotal, RunningTotal } from './totals.ts';

/** The first that fits a header reads the file. */
const FORMATS = [focus, anthropic, openai, stripePayments, stripeBalance, plain];

/** Reads a cloud bill, an AI vendor's cost export or a revenue table. Throws a `Refusal` rather than guess. */
export function readStatement(text: string, input: z.input<typeof statementOptions> = {}): Statement {
  const options = parse(statementOptions, input, 'Correct the option and import again.');
  if (text.length > MAX_STATEMENT_BYTES) throw tooLarge(`${MAX_STATEMENT_BYTES / 1e6} MB`);
  const found = findTable(text, (header) => FORMATS.find(({ required }) => required.every((name) => header.has(name))));
  if (!found) throw unknownColumns(text);
  const [format, table] = found;
  const kind = kindOf(format, table.header, options);
  const statement: Statement = { kind, format: format.name, lines: [], unreadable: table.unreadable, left_out: [] };
  const cellsOf = cellReader(table, format, options);
  const toLine = lineMaker(format, kind, options);
  const running = new RunningTotal();

  for (const row of table.rows) {
    const leaveOut = (reason: string) => statement.left_out.push({ line: row.line, reason: label(reason) });
    try {
      const entries = format.read(cellsOf(row));
      if (typeof entries === 'string') leaveOut(entries);
      else if (entries.some(({ item, usd }) => running.isTotal(row, item, usd))) leaveOut('A total');
      else statement.lines.push(...entries.map(toLine));
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      if (mentionsTotal(row)) leaveOut('A total');
      else statement.unreadable.push({ line: row.line, reason: error.message });
    }
  }
  statement.unreadable.sort((one, other) => one.line - other.line);
  if (!statement.lines.length) throw nothingToImport(statement);
  return statement;
}

function kindOf(format: Format, header: Header, { kind }: StatementOptions): Statement['kind'] {
  if (format.kind && kind && kind !== format.kind) {
    const cause = `The file's format (${format.name}) holds ${format.kind} lines, not ${kind} lines.`;
    throw new Refusal('INVALID_INPUT', cause, 'Leave out --kind.');
  }
  const known = format.kind ?? kind ?? (header.has(COST) ? undefined : 'revenue');
  if (known) return known;
  const cause = `The column ${quoted(header.title(COST))} does not say what the money was spent on.`;
  throw new Refusal('AMBIGUOUS_STATEMENT', cause, 'Give --kind cloud, api or revenue.');
}

function lineMaker(format: Format, kind: Statement['kind'], options: StatementOptions) {
  const tidy = remembered<string, string>(label);
  const endOfDay = remembered((at: string) => Date.parse(at.slice(0, 10)) + DAY);
  // Of the options, only those that say whose file it is: importing again is how a project or a label is corrected.
  const source = [format.name, kind, options.account, format.kind ? undefined : options.vendor];
  const keyOf = (parts: Entry['identity']) =>
    JSON.stringify([source, parts]).normalize('NFKC').toLowerCase().replace(/ /g, '');
  const accountOf = remembered((name: string) => keyOf([name]));
  return (entry: Entry): StatementLine => ({
    slot: keyOf(entry.identity),
    account: entry.account ? accountOf(entry.account.join('\n')) : null,
    kind,
    at: entry.at,
    until: entry.until ?? endOfDay(entry.at),
    vendor: options.vendor ?? (tidy(entry.vendor) || 'other'),
    item: tidy(entry.item),
    usd: entry.usd,
    project: tidy(entry.project ?? '') || (options.project ?? null),
    labels: [...new Set([...options.labels, ...(entry.labels ?? [])])],
  });
}

function unknownColumns(text: string): Refusal {
  const start = text.slice(0, 2000).trim();
  if (/input.?tokens/i.test(start))
    return new Refusal('UNKNOWN_STATEMENT', 'The file has token counts but no costs.', "Use the vendor's cost export.");
  return new Refusal(
    'UNKNOWN_STATEMENT',
    start ? `No known columns were found. The file begins ${quoted(start)}.` : 'The file is empty.',
    'Use a UTF-8 CSV: a FOCUS bill, a cost export of Anthropic or OpenAI, a Stripe export, or the columns date and amount.',
  );
}

function nothingToImport({ unreadable, left_out }: Statement): Refusal {
  const first = unreadable[0] ?? left_out[0];
  const cause = first ? `No row can be imported. Line ${first.line}: ${first.reason}.` : 'The file has only a header.';
  return new Refusal('UNREADABLE_STATEMENT', cause, 'Correct the file, or export it again.');
}
