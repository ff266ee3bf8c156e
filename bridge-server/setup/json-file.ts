import { existsSync, readFileSync } from 'node:fs';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { Refusal } from '../../shared/refusal.ts';

/** Reads a JSON file as people save it: with comments, trailing commas or a byte order mark. Missing is empty. */
export function readJsonFile(path: string): { text: string; value: unknown } {
  const text = existsSync(path) ? new TextDecoder().decode(readFileSync(path)) : '';
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return { text, value: value === undefined ? {} : value };
  const line = text.slice(0, first.offset).split('\n').length;
  const message = `${path} is not valid JSON at line ${line} (${printParseErrorCode(first.error)}).`;
  throw new Refusal('INVALID_INPUT', message, 'Correct it, and save it as UTF-8. It was left as it is.');
}
