import { expect, test } from 'vitest';
import { patchRows } from './code-rows.ts';

test('each hunk has its own offsets, and a removed line that looks like a header still counts', () => {
  const patch =
    '--- a/q.sql\n+++ b/q.sql\n@@ -7,2 +9 @@\n--- note\n x\n\\ No newline at end of file\n@@ -40,0 +42 @@\n+y\n';
  const code = patchRows(patch).filter(({ kind }) => kind !== 'note');
  expect(code.map(({ numbers, text }) => [...numbers, text])).toEqual([
    [7, null, '-- note'],
    [8, 9, 'x'],
    [null, 42, 'y'],
  ]);
});
