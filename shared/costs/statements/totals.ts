import type { Row } from './row.ts';

const WORD = '(?:grand |sub[- ]?|sous-)?(?:totals?|sum|summe|gesamt|gesamtsumme|totale|totaal)';
const MENTION = new RegExp(`^${WORD}\\b|\\b${WORD}:?$`, 'i');
const ALONE = new RegExp(`^${WORD}:?$`, 'i');

export const mentionsTotal = ({ cells }: Row) => cells.some((cell) => MENTION.test(cell.trim()));

/** Tells a dated total from a sale to "Total Fitness": its amount is the sum of the rows above it. */
export class RunningTotal {
  #all = 0;
  #section = 0;
  #rows = 0;

  /** Adds the row unless it is a total. */
  isTotal(row: Row, item: string, usd: number): boolean {
    const addsUp = this.#rows > 1 && [this.#all, this.#section].some((sum) => Math.abs(sum - usd) < 0.005);
    if (ALONE.test(item) || (addsUp && mentionsTotal(row))) {
      this.#section = 0;
      return true;
    }
    this.#all += usd;
    this.#section += usd;
    this.#rows++;
    return false;
  }
}
