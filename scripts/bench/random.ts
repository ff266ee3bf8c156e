const WORDS = (
  'export async function await return const let if for throw new Error queue retry cache handler request "id" ' +
  '"status" { } [ ] ( ) => === ; the a is with when should build passes fails module option \\t'
).split(' ');
const CORPUS_LENGTH = 1_000_000;

export type Random = ReturnType<typeof seededRandom>;

/** The same seed gives the same values on any machine. */
export function seededRandom(seed: number) {
  let state = seed || 1;

  /** From 0 up to 1, by xorshift32. */
  function fraction(): number {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  }

  const between = (least: number, most: number) => least + Math.floor(fraction() * (most - least + 1));
  const oneOf = (choices: string[]) => choices[between(0, choices.length - 1)] ?? '';
  const hex = (length: number) => Array.from({ length }, () => between(0, 15).toString(16)).join('');

  let corpus = '';
  while (corpus.length < CORPUS_LENGTH) {
    const words = Array.from({ length: between(2, 14) }, () => oneOf(WORDS));
    corpus += `${'  '.repeat(between(0, 4))}${words.join(' ')}${fraction() < 0.01 ? ' // größe ✓ 日本語' : ''}\n`;
  }

  return {
    between,
    oneOf,
    hex,
    chance: (probability: number) => fraction() < probability,
    uuid: () => [hex(8), hex(4), `4${hex(3)}`, `8${hex(3)}`, hex(12)].join('-'),
    /** Mostly near `typical`, and now and then far above it, as the sizes of files and outputs are. */
    size(typical: number, most: number): number {
      const share = fraction();
      return Math.min(most, Math.ceil(typical * (share / (1 - share)) ** 0.75));
    },
    /** Code-like text, with quotes and newlines that JSON must escape. */
    text(length: number): string {
      const start = between(0, CORPUS_LENGTH - length);
      return corpus.slice(start, start + length);
    },
  };
}
