import { Refusal } from '../../refusal.ts';
import { remembered } from '../remembered.ts';
import { cellAt, quoted, type Row, Unreadable } from './row.ts';
import type { Table } from './table.ts';

/** A kind of value that countries spell in conflicting ways, such as a date or an amount. */
export interface Spelling<Way, Value> {
  /** Such as "a date". */
  what: string;
  ways: readonly Way[];
  read(text: string, way: Way): Value | undefined;
  /** Equal for equal values. */
  show(value: Value): string;
  /** Names the option that settles it. */
  hint: string;
}

/** The ways that fit every cell of the columns. None do where the columns mix them. */
function fittingWays<Way>(
  spelling: Spelling<Way, unknown>,
  ways: readonly Way[],
  rows: Row[],
  places: number[],
): Way[] {
  let left = [...ways];
  for (const text of new Set(places.flatMap((place) => rows.map((row) => cellAt(row, place))))) {
    const fitting = ways.filter((way) => spelling.read(text, way) !== undefined);
    if (fitting.length) left = left.filter((way) => fitting.includes(way));
  }
  return left;
}

export interface Evidence<Way> {
  /** The person's word, which ends all doubt. */
  chosen: Way | undefined;
  /** Columns with values of the same kind. */
  siblings: number[];
  /** Holds where no cell speaks against it. */
  presumed?: Way | undefined;
}

/** Reads a column the one way that its cells, or else its siblings, allow. A cell left with two meanings is refused. */
export function columnReader<Way, Value>(
  { rows, header }: Table,
  place: number,
  spelling: Spelling<Way, Value>,
  { chosen, siblings, presumed }: Evidence<Way>,
): (row: Row) => Value {
  function settle(): readonly Way[] {
    const own = fittingWays(spelling, spelling.ways, rows, [place]);
    if (own.length <= 1) return own.length ? own : spelling.ways;
    const shared = fittingWays(spelling, own, rows, siblings);
    if (presumed && shared.includes(presumed)) return [presumed];
    return shared.length ? shared : own;
  }
  const ways = chosen ? [chosen] : settle();
  const title = quoted(header.titles[place] ?? '');
  const meaningsOf = remembered((text: string) => {
    const values = ways.map((way) => spelling.read(text, way)).filter((value) => value !== undefined);
    return values.length > 1 ? [...new Map(values.map((value) => [spelling.show(value), value])).values()] : values;
  });

  return (row) => {
    const text = cellAt(row, place);
    const meanings = meaningsOf(text);
    if (meanings.length > 1) {
      const cause = `Line ${row.line}: ${quoted(text)} under ${title} could be ${meanings.map(spelling.show).join(' or ')}.`;
      throw new Refusal('AMBIGUOUS_STATEMENT', cause, spelling.hint);
    }
    if (meanings[0] === undefined) throw new Unreadable(`${quoted(text)} under ${title} is not ${spelling.what}`);
    return meanings[0];
  };
}
