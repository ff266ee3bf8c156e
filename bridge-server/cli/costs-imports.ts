import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { counted } from '../../shared/chat/panel.ts';
import type { CostImport } from '../../shared/costs/report.ts';
import { MAX_STATEMENT_BYTES, statementOptions } from '../../shared/costs/statement.ts';
import { parse } from '../../shared/parse.ts';
import { Refusal } from '../../shared/refusal.ts';
import { visible } from '../../shared/text.ts';
import { addImport, listImports, readyImport, removeImport } from '../costs/imports.ts';
import { openLedger } from '../costs/ledger.ts';
import { connectToRelay } from './client.ts';
import { dollars } from './costs-text.ts';
import { answer, type Common, table } from './output.ts';

type Flags = Partial<Record<'kind' | 'vendor' | 'project' | 'account' | 'dateOrder' | 'decimal' | 'currency', string>> &
  Partial<Record<'label' | 'rate', string[]>>;

function optionsOf({ kind, vendor, project, account, dateOrder, decimal, currency, label, rate = [] }: Flags) {
  const rates = Object.fromEntries(rate.map((pair) => pair.split('=')).map(([code, usd]) => [code, Number(usd)]));
  const options = { kind, vendor, project, account, date_order: dateOrder, decimal, currency, labels: label, rates };
  return parse(statementOptions, options, 'See "costs import --help".');
}

function textOf(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) throw new Refusal('NOT_FOUND', `There is no file ${file}.`, 'Name a CSV file.');
  if (stats.size > MAX_STATEMENT_BYTES)
    throw new Refusal('TOO_LARGE', `${file} is over ${MAX_STATEMENT_BYTES / 1e6} MB.`, 'Export a shorter period.');
  const bytes = readFileSync(file);
  if (!isUtf8(bytes)) throw new Refusal('INVALID_INPUT', `${file} is not UTF-8 text.`, 'Save it as CSV UTF-8.');
  return new TextDecoder().decode(bytes);
}

/** A running relay then updates the console and checks the caps. Without one there is nobody to tell. */
async function tellRelay({ paths }: Common): Promise<void> {
  await Promise.try(() => connectToRelay(paths).get('costs/imports')).catch(() => {});
}

function rowsNamed(title: string, file: string, rows: CostImport['unreadable'], count: number): string[] {
  const more = count > rows.length ? [`  and ${count - rows.length} more`] : [];
  return count
    ? [`${title} (${count}):`, ...rows.map(({ line, reason }) => `  ${file}:${line}: ${reason}`), ...more]
    : [];
}

function describe(file: string, made: CostImport): string {
  const { id, format, lines, usd, from, to, replaced } = made;
  return [
    `Imported ${id} (${format}): ${counted(lines, 'line')} from ${from} to ${to}, ${dollars(usd)}.`,
    ...(replaced?.lines
      ? [
          `It replaces ${counted(replaced.lines, 'earlier line')}, ${dollars(replaced.usd)}. If those were another account's, take this import back and import it with --account NAME.`,
        ]
      : []),
    ...rowsNamed('Unreadable', file, made.unreadable, made.unreadable_count),
    ...rowsNamed('Left out', file, made.left_out, made.left_out_count),
  ].join('\n');
}

export async function importFile(common: Common, file: string, flags: Flags): Promise<void> {
  const { readStatement } = await import('../../shared/costs/statements/read.ts');
  const options = optionsOf(flags);
  const ready = readyImport(basename(file), readStatement(textOf(file), options));
  using ledger = openLedger(common.paths.ledger);
  const made = addImport(ledger, ready);
  answer(common, made, visible(describe(file, made)));
  await tellRelay(common);
}

export function showImports(common: Common): void {
  using ledger = openLedger(common.paths.ledger);
  const imports = listImports(ledger);
  const rows = imports.map(({ id, kind, from, to, lines, usd, name }) => [
    id,
    kind,
    from,
    to,
    `${lines}`,
    dollars(usd),
    name,
  ]);
  const header = ['IMPORT', 'KIND', 'FROM', 'TO', 'LINES', 'TOTAL', 'FILE'];
  answer(
    common,
    { imports },
    rows.length ? table([header, ...rows]) : 'No imports yet. Add one with "costs import FILE".',
  );
}

export async function takeBack(common: Common, id: string): Promise<void> {
  using ledger = openLedger(common.paths.ledger);
  const removed = removeImport(ledger, id);
  answer(
    common,
    { removed },
    visible(`Removed ${removed.name}: ${counted(removed.lines, 'line')}, ${dollars(removed.usd)}.`),
  );
  await tellRelay(common);
}
