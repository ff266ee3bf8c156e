import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync } from 'node:fs';
import { type ParseError, parse, printParseErrorCode, visit } from 'jsonc-parser';
import { Refusal } from '../../shared/refusal.ts';

/** Readers take the last of two equal keys and editors the first, so such a file can be neither trusted nor edited. */
function firstRepeatedKey(text: string): { name: string; line: number } | undefined {
  const seen = new Set<string>();
  let repeated: { name: string; line: number } | undefined;
  visit(text, {
    onObjectProperty(name, _offset, _length, line, _column, parents) {
      const key = JSON.stringify([...parents(), name]);
      if (seen.has(key)) repeated ??= { name, line: line + 1 };
      seen.add(key);
    },
  });
  return repeated;
}

/** Reads a JSON file as people save it: with comments, trailing commas or a byte order mark. Missing is empty. */
export function readJsonFile(path: string): { text: string; value: unknown } {
  const refusal = (fault: string, remedy: string) =>
    new Refusal('INVALID_INPUT', `${path} ${fault}.`, `${remedy} It was left as it is.`);
  const bytes = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
  if (!isUtf8(bytes)) throw refusal('is not UTF-8', 'Save it as UTF-8.');
  const text = new TextDecoder().decode(bytes);
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset).split('\n').length;
    throw refusal(`is not valid JSON at line ${line} (${printParseErrorCode(first.error)})`, 'Correct it.');
  }
  const repeated = firstRepeatedKey(text);
  if (repeated) throw refusal(`has "${repeated.name}" twice, again at line ${repeated.line}`, 'Merge the two.');
  return { text, value: value === undefined ? {} : value };
}
