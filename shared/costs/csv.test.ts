import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { toCsv } from './csv.ts';

test.each(['=1+1', '+1', '-1', '@SUM(A1)', '\t=1', '\r=1', ' =1', '=1\n+2'])(
  '%j stays text in a spreadsheet',
  (text) => {
    expect(Papa.parse(toCsv([[text, 1]]), { delimiter: ',', newline: '\r\n' }).data[0]).toEqual([`'${text}`, '1']);
  },
);

test('a negative number stays a number, and text keeps its delimiters', () => {
  expect(toCsv([['a,"b"', 'c;=1', -1.5, null]])).toBe('"a,""b""","c;=1",-1.5,\r\n');
});
