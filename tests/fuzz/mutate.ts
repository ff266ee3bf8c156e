import * as fc from 'fast-check';
import { isRecord } from '../../shared/conversation/model.ts';

const ODD_NUMBERS = [0, -1, 0.5, 1e11, -1e300, 1e300, 2 ** 53];
const ODD_TEXTS = ['', ' ', '\ud83d', '\0', 'constructor', '__proto__', 'toString', 'x'.repeat(20_000)];
const ODD_TIMES = ['+275760-09-13T00:00:00Z', '-000001-01-01T00:00:00Z', '9999-12-31T23:59:59-23:00', '2027-02-30'];

const oddValue = fc.oneof(
  { arbitrary: fc.constantFrom<unknown>(...ODD_NUMBERS, ...ODD_TEXTS, ...ODD_TIMES), weight: 4 },
  fc.constantFrom<unknown>(undefined, null, true, [], {}, [null]),
  fc.jsonValue({ maxDepth: 2 }),
);

function pathsIn(value: unknown): string[][] {
  const children = typeof value === 'object' && value ? Object.entries(value) : [];
  return [[], ...children.flatMap(([key, inner]) => pathsIn(inner).map((path) => [key, ...path]))];
}

function replaced(value: unknown, [key, ...rest]: string[], other: unknown): unknown {
  if (key === undefined) return other;
  if (Array.isArray(value)) return value.map((item, at) => (`${at}` === key ? replaced(item, rest, other) : item));
  return isRecord(value) ? { ...value, [key]: replaced(value[key], rest, other) } : value;
}

/** A good document with a few values swapped for odd ones. Wholly random input would never pass a first check. */
export function mutationsOf(...samples: unknown[]): fc.Arbitrary<unknown> {
  return fc.oneof(
    ...samples.map((sample) =>
      fc
        .array(fc.tuple(fc.constantFrom(...pathsIn(sample)), oddValue), { minLength: 1, maxLength: 3 })
        .map((swaps) => swaps.reduce((value, [path, other]) => replaced(value, path, other), sample))
        .map((value) => JSON.parse(JSON.stringify(value ?? null))),
    ),
  );
}
