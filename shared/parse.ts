import type * as z from 'zod';
import { Refusal } from './refusal.ts';
import { clip } from './text.ts';

/** Checks outside input, and refuses it with the names of the fields at fault. */
export function parse<T>(schema: z.ZodType<T>, input: unknown, hint: string): T {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const faults = result.error.issues.slice(0, 3).map((issue) => {
    // Of a bad key, zod itself says only that it is invalid.
    const message = (issue.code === 'invalid_key' && issue.issues[0]?.message) || issue.message;
    return issue.path.length ? `${issue.path.join('.')}: ${message}` : message;
  });
  throw new Refusal('INVALID_INPUT', clip(faults.join('; '), 500), hint);
}

/** `JSON.parse` reads any depth, but whatever walks the value afterwards runs out of stack. */
export function nestsWithin(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || !value) return true;
  return levels > 0 && Object.values(value).every((inner) => nestsWithin(levels - 1, inner));
}

/** For a key from outside, which may be "constructor". */
export function lookUp<T>(table: Record<string, T>, key: string): T | undefined {
  return Object.hasOwn(table, key) ? table[key] : undefined;
}
