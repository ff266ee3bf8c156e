import { label } from '../../text.ts';

/** Ends the reading of one row. The rest of the file is kept. */
export class Unreadable extends Error {}

export const quoted = (cell: string) => `"${label(cell, 60)}"`;

/** "Usage Date (UTC)" and "usage_date_utc" are one column. */
export const columnKey = (title: string) => title.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** A column's keys, the preferred one first. */
export type Names = readonly string[];

export class Header {
  readonly titles: string[];
  readonly #places = new Map<string, number>();

  constructor(cells: string[]) {
    this.titles = cells.map((cell) => cell.normalize('NFKC').trim());
    const keys = this.titles.map(columnKey);
    // A title also answers without its note or unit, as in "Amount (EUR)" and "Amount EUR".
    const bareKeys = this.titles.map((title) => columnKey(title.replace(/[([].*|[ _](in )?(usd|eur|gbp)$/i, '')));
    for (const names of [keys, bareKeys])
      for (const [place, key] of names.entries()) if (key && !this.#places.has(key)) this.#places.set(key, place);
  }

  place(names: Names): number | undefined {
    for (const name of names) {
      const place = this.#places.get(name);
      if (place !== undefined) return place;
    }
  }

  has(names: Names): boolean {
    return this.place(names) !== undefined;
  }

  title(names: Names): string {
    return this.titles[this.place(names) ?? -1] ?? '';
  }
}

export interface Row {
  /** Where it starts in the file, from 1. */
  line: number;
  cells: string[];
}

const NOTHING = /^(?:null|n\/a|--?|[–—])$/i;

/** Empty where the column is missing or holds a placeholder. */
export function cellAt({ cells }: Row, place: number | undefined): string {
  const text = cells[place ?? -1]?.trim() ?? '';
  return text.length <= 4 && NOTHING.test(text) ? '' : text;
}
