import type { Tally, TransferSummary } from '../handoffs/transfer.ts';
import type { Fitted } from './fit.ts';
import type { Piece, Pieces } from './pieces.ts';

function tally(kinds: string[]): Tally[] {
  return [...Map.groupBy(kinds, (what) => what)].map(([what, { length }]) => ({ what, count: length }));
}

/** "2–5, 9" from ascending numbers. */
function ranges(numbers: number[]): string {
  const runs = Map.groupBy(numbers, (number, index) => number - index).values();
  return [...runs].map((run) => (run.length > 1 ? `${run[0]}–${run.at(-1)}` : run[0])).join(', ');
}

/** Every piece is counted once: as carried whole, shortened or dropped. */
export function talliesOf(
  { pieces, dropped }: Pieces,
  fitted: Fitted,
): Pick<TransferSummary, 'carried' | 'shortened' | 'dropped' | 'redacted'> {
  const prompts = pieces.filter(({ rank }) => rank === 'prompt');

  /** Instructions that suffer are named by their place in the conversation. */
  function losses(suffers: (piece: Piece) => boolean, suffix = ''): string[] {
    const numbers = prompts.flatMap((prompt, index) => (suffers(prompt) ? [index + 1] : []));
    const which = ` (no. ${ranges(numbers)} of ${prompts.length})`;
    return pieces.filter(suffers).map(({ rank, what }) => what + suffix + (rank === 'prompt' ? which : ''));
  }

  return {
    carried: tally(pieces.filter((piece) => fitted.get(piece)?.shortened === false).map(({ what }) => what)),
    shortened: tally(losses((piece) => fitted.get(piece)?.shortened === true)),
    dropped: tally([...losses((piece) => !fitted.has(piece), ' that did not fit'), ...dropped]),
    redacted: tally([...fitted.values()].flatMap(({ redactions }) => redactions)),
  };
}
