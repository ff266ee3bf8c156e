import type { StatementLine } from '../../statement.ts';
import type { Moment } from '../dates.ts';
import type { Header, Names } from '../row.ts';
import type { Tags } from '../tags.ts';

/** One row. A cell that is not what was asked for throws `Unreadable`. */
export interface Cells {
  header: Header;
  text(column: Names): string;
  tags(column: Names): Tags;
  date(column: Names): Moment;
  usd(column: Names, currencyColumn: Names): number;
}

export interface Entry extends Pick<StatementLine, 'at' | 'vendor' | 'item' | 'usd'>, Partial<Tags> {
  /** What tells this charge from the others in any export. Never the amount, which a later export may correct. */
  identity: (string | number)[];
  /** Only where an export lists all of an account's charges. */
  account?: string[];
  /** By default the end of its day. */
  until?: number;
}

export interface Format {
  name: string;
  /** Unset where only the person knows. */
  kind?: StatementLine['kind'];
  /** A header must have one name of each. */
  required: Names[];
  /** These show how the file spells dates and numbers. */
  dateColumns: Names;
  numberColumns: Names;
  /** Gives the row's entries, or the reason why it holds no money. */
  read(row: Cells): Entry[] | string;
}
