import { styleText } from 'node:util';
import { Refusal } from '../../shared/refusal.ts';
import { messageOf, visibleJson, visibleLine } from '../../shared/text.ts';
import type { Paths } from '../setup/paths.ts';

/** What every command gets. */
export interface Common {
  paths: Paths;
  json: boolean;
}

export const bold = (text: string) => styleText('bold', text);
export const dim = (text: string) => styleText('dim', text);

export function print(text = ''): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(visibleJson(value, 2));
}

export function answer({ json }: Common, value: unknown, text: string): void {
  if (json) printJson(value);
  else print(text);
}

/** Cause and remedy on one line, with nothing in it that a terminal would obey. */
export function explain(error: unknown): string {
  const text = error instanceof Refusal ? `${error.message.replace(/\.?$/, '.')} ${error.hint}` : messageOf(error);
  return visibleLine(text);
}

export function warn(error: unknown): void {
  process.stderr.write(`bridgedeck: ${explain(error)}\n`);
}

/** Aligns plain cells. The last of each row is not padded. */
export function table(rows: string[][]): string {
  const safe = rows.map((row) => row.map(visibleLine));
  const width = (column: number) => Math.max(...safe.map((row) => row[column]?.length ?? 0));
  const widths = safe[0]?.map((_, column) => width(column)) ?? [];
  return safe
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
