import { Refusal } from '../../refusal.ts';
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
    if (chosen) return [chosen];
    const own = fittingWays(spelling, spelling.ways, rows, [place]);
    if (own.length <= 1) return own.length ? own : spelling.ways;
    const shared = fittingWays(spelling, own, rows, siblings);
    if (presumed && shared.includes(presumed)) return [presumed];
    return shared.length ? shared : own;
  }
  // Most files have no doubtful cell, and need no second pass.
  let settled = chosen && settle();
  const known = new Map<string, Value>();
  const meanings = (text: string, ways: readonly Way[]) =>
    new Map(
      ways
        .map((way) => spelling.read(text, way))
        .filter((value) => value !== undefined)
        .map((value) => [spelling.show(value), value]),
    );

  return (row) => {
    const text = cellAt(row, place);
    const seen = known.get(text);
    if (seen !== undefined) return seen;
    let found = meanings(text, chosen ? [chosen] : spelling.ways);
    if (found.size > 1) {
      settled ??= settle();
      found = meanings(text, settled);
    }
    const title = header.titles[place] ?? '';
    if (found.size > 1) {
      const cause = `Line ${row.line}: ${quoted(text)} under ${quoted(title)} could be ${[...found.keys()].join(' or ')}.`;
      throw new Refusal('AMBIGUOUS_STATEMENT', cause, spelling.hint);
    }
    const [value] = found.values();
    if (value === undefined) throw new Unreadable(`${quoted(text)} under ${quoted(title)} is not ${spelling.what}`);
    known.set(text, value);
    return value;
  };
}
