/** In changed lines. It bounds the search, which is quadratic and runs on the relay's own thread. */
const MOST_EDITS = 1500;

/** Null for `before` is a new file, and for `after` a deleted one. Undefined when too much has changed. */
export async function unifiedDiff(path: string, before: string | null, after: string | null) {
  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = await import('diff');
  const nameOf = (text: string | null) => (text === null ? '/dev/null' : path);
  const options = { context: 3, maxEditLength: MOST_EDITS, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(nameOf(before), nameOf(after), before ?? '', after ?? '', undefined, undefined, options);
}
