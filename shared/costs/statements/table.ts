import Papa from 'papaparse';
import { Refusal } from '../../refusal.ts';
import { MAX_STATEMENT_ROWS, type Statement } from '../statement.ts';
import { columnKey, Header, type Row } from './row.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const HEADER_WITHIN_LINES = 50;
const HEADER_WITHIN_CHARS = 200_000;
const MAX_BROKEN_QUOTES = 20;

export interface Table {
  /** The text above the header. */
  heading: string;
  delimiter: string;
  header: Header;
  rows: Row[];
  unreadable: Statement['unreadable'];
}

const isBlank = (cell: string) => cell.trim() === '';

/** Most of a bill's cells repeat the one above, and a string that is held once takes its memory once. */
const sharing = (cells: string[], above: string[]) =>
  cells.map((cell, place) => {
    const earlier = above[place];
    return earlier === cell ? earlier : cell;
  });

/** Finds the first line that `recognise` takes for a header, under any delimiter, and splits what follows it. */
export function findTable<T>(file: string, recognise: (header: Header) => T | undefined): [T, Table] | undefined {
  const text = file.normalize().replace(/\r\n?/g, '\n');
  const top = text.slice(0, HEADER_WITHIN_CHARS).split('\n', HEADER_WITHIN_LINES);
  for (const [index, line] of top.entries()) {
    for (const delimiter of DELIMITERS) {
      const header = new Header(Papa.parse<string[]>(line, { delimiter }).data[0] ?? []);
      const format = recognise(header);
      if (!format) continue;
      const body = text.slice(top.slice(0, index + 1).join('\n').length + 1);
      const { rows, unreadable } = splitRows(body, delimiter, index + 2);
      const table = { heading: top.slice(0, index).join('\n'), delimiter, header, unreadable };
      return [format, { ...table, rows: fitting(rows, header, !text.endsWith('\n'), unreadable) }];
    }
  }
}

/** A stray quote would swallow the rows after it, so splitting starts again on the next line. */
function splitRows(body: string, delimiter: string, firstLine: number): Pick<Table, 'rows' | 'unreadable'> {
  const rows: Row[] = [];
  const unreadable: Table['unreadable'] = [];
  let line = firstLine;
  let rest = body;
  while (rest) {
    const text = rest;
    let start = 0;
    rest = '';
    Papa.parse<string[]>(text, {
      delimiter,
      newline: '\n',
      step({ data: cells, errors, meta }, parser) {
        let lineEnd = text.indexOf('\n', start);
        if (errors.length) {
          unreadable.push({ line: line++, reason: 'A quotation mark is not closed' });
          if (lineEnd >= 0) rest = text.slice(lineEnd + 1);
          return parser.abort();
        }
        if (!cells.every(isBlank)) rows.push({ line, cells: sharing(cells, rows.at(-1)?.cells ?? []) });
        for (; lineEnd >= 0 && lineEnd < meta.cursor; lineEnd = text.indexOf('\n', lineEnd + 1)) line++;
        start = meta.cursor;
        if (rows.length > MAX_STATEMENT_ROWS) throw tooLarge(`${MAX_STATEMENT_ROWS.toLocaleString('en')} rows`);
      },
    });
    if (unreadable.length > MAX_BROKEN_QUOTES) {
      const cause = `More than ${MAX_BROKEN_QUOTES} rows have an unclosed quotation mark, from line ${unreadable[0]?.line} on.`;
      throw new Refusal('UNREADABLE_STATEMENT', cause, 'Export the file again.');
    }
  }
  return { rows, unreadable };
}

export function tooLarge(limit: string): Refusal {
  return new Refusal('STATEMENT_TOO_LARGE', `The file has more than ${limit}.`, 'Export a shorter period at a time.');
}

/** Drops repeated headers, and reports the rows whose cells cannot be matched to the columns. */
function fitting(rows: Row[], { titles }: Header, endsMidLine: boolean, unreadable: Table['unreadable']): Row[] {
  const keys = titles.map(columnKey);
  // Some programs end every row but the header with a delimiter.
  const padded = rows.filter(({ cells }) => cells.length > titles.length).length > rows.length / 2;
  const mostlyFull = rows.filter(({ cells }) => cells.length >= titles.length).length >= rows.length - 1;
  return rows.filter((row) => {
    const extra = row.cells.slice(titles.length);
    const shifted = padded ? !extra.every(isBlank) : extra.length > 0;
    const cutShort = endsMidLine && mostlyFull && row === rows.at(-1) && row.cells.length < titles.length;
    if (!shifted && !cutShort) return !keys.every((key, place) => columnKey(row.cells[place] ?? '') === key);
    unreadable.push({ line: row.line, reason: `${row.cells.length} cells, but the header has ${titles.length}` });
    return false;
  });
}
