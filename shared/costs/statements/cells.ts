import { remembered } from '../remembered.ts';
import type { StatementOptions } from '../statement.ts';
import { amounts } from './amounts.ts';
import { currencyInHeading, currencyInTitle, dollarRate } from './currency.ts';
import { dates, type Moment } from './dates.ts';
import type { Cells, Format } from './formats/format.ts';
import { cellAt, type Names, type Row } from './row.ts';
import { columnReader } from './spelling.ts';
import type { Table } from './table.ts';
import { readTags } from './tags.ts';

/** Gives each row's cells as values, read the way that the whole table spells them. */
export function cellReader(table: Table, format: Format, options: StatementOptions): (row: Row) => Cells {
  const { header } = table;
  const placeOf = (names: Names) => header.place(names) ?? -1;
  const placesOf = (names: Names) => names.flatMap((name) => header.place([name]) ?? []);
  const tags = remembered(readTags);
  const fileCurrency = currencyInHeading(table.heading);
  const dateColumn = remembered((place: number): ((row: Row) => Moment) =>
    columnReader(table, place, dates, { chosen: options.date_order, siblings: placesOf(format.dateColumns) }),
  );
  const amountColumn = remembered((place: number) => ({
    unit: currencyInTitle(header.titles[place] ?? '') ?? '',
    read: columnReader(table, place, amounts, {
      chosen: options.decimal,
      siblings: placesOf(format.numberColumns),
      // Vendors write a point, and a spreadsheet that writes decimal commas does not separate with commas.
      presumed: format.kind && table.delimiter === ',' ? 'point' : undefined,
    }),
  }));

  return (row) => ({
    header,
    text: (names) => cellAt(row, placeOf(names)),
    tags: (names) => tags(cellAt(row, placeOf(names))),
    date: (names) => dateColumn(placeOf(names))(row),
    usd(names, currency) {
      const column = amountColumn(placeOf(names));
      const { value, unit } = column.read(row);
      return value * dollarRate([unit, cellAt(row, placeOf(currency)), column.unit], fileCurrency, row.line, options);
    },
  });
}
