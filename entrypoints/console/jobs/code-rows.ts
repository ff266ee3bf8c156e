export interface CodeRow {
  text: string;
  /** One for each gutter. */
  numbers: (number | null)[];
  kind: 'plain' | 'added' | 'removed' | 'note';
}

const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@/;
const KINDS: Record<string, CodeRow['kind']> = { '+': 'added', '-': 'removed', ' ': 'plain', '': 'plain' };

const linesOf = (text: string) => (text ? text.replace(/\r?\n$/, '').split(/\r?\n/) : []);

/** A fragment says nothing of where it stands in its file, so it counts from 1. */
export function fragmentRows(text: string): CodeRow[] {
  return linesOf(text).map((line, index) => ({ text: line, numbers: [index + 1], kind: 'plain' }));
}

/** A strict parser would refuse a patch that redaction or the size bound has shortened. */
export function patchRows(patch: string): CodeRow[] {
  let next: { old: number; new: number } | undefined;
  return linesOf(patch).map((line) => {
    const hunk = HUNK.exec(line);
    if (hunk) next = { old: Number(hunk[1]), new: Number(hunk[2]) };
    const kind = KINDS[line.charAt(0)];
    if (!next || !kind) return { text: line, numbers: [null, null], kind: 'note' };
    const numbers = [kind === 'added' ? null : next.old++, kind === 'removed' ? null : next.new++];
    return { text: line.slice(1), numbers, kind };
  });
}
