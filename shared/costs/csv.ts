import Papa from 'papaparse';

export type CsvCell = string | number | null;

/** papaparse's own pattern misses a formula that has a line break in it. Some spreadsheets skip leading spaces. */
const FORMULA = /^(?:[\t\r]|\s*[=+\-@])/;

/** The first row is the header. Text that a spreadsheet would run gets a leading apostrophe; numbers stay numbers. */
export function toCsv(rows: readonly (readonly CsvCell[])[]): string {
  // Where the list separator is a semicolon, a spreadsheet would start a new cell at an unquoted one.
  const quotes = (cell: unknown) => typeof cell === 'string' && /[;\t]/.test(cell);
  return rows.map((row) => `${Papa.unparse([[...row]], { escapeFormulae: FORMULA, quotes })}\r\n`).join('');
}
