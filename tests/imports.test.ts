import { globSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT } from './rig/machine.ts';

/** A folder of the relay may import from the layers after its own, and from none beside or before it. */
const RELAY_LAYERS = [
  ['cli'],
  ['root'],
  ['upkeep'],
  ['views', 'ingest', 'notify', 'access', 'approvers'],
  ['mcp', 'chat'],
  ['deck', 'named-actions'],
  ['openai', 'workflows', 'costs'],
  ['jobs'],
  ['handoffs', 'permissions'],
  ['sessions', 'approvals', 'transfer'],
  ['agents', 'http'],
  ['store'],
  ['setup'],
];

const sources = globSync('{shared,bridge-server,entrypoints}/**/*.{ts,tsx}', { cwd: CHECKOUT }).filter(
  (path) => !/\.(?:test|config)\.ts$/.test(path),
);

/** Imports of types alone are gone after the build, and are how a lower layer states a contract. */
const imports = sources.flatMap((from) => {
  const found = readFileSync(join(CHECKOUT, from), 'utf8').matchAll(
    /^import (?!type )[^;]*?'([^']+)'|import\('([^']+)'\)/gm,
  );
  return [...found].map(([, fixed, dynamic]) => {
    const name = fixed ?? dynamic;
    return { from, to: name.startsWith('.') ? relative(CHECKOUT, join(CHECKOUT, dirname(from), name)) : name };
  });
});

const top = (path: string) => path.split(sep)[0];
const folder = (path: string) => (path.split(sep).length > 2 ? path.split(sep)[1] : 'root');
const layer = (path: string) => RELAY_LAYERS.findIndex((names) => names.includes(folder(path)));

test('shared code imports neither side, nor anything from Node', () => {
  const own = imports.filter(({ from }) => top(from) === 'shared');
  expect(own.length).toBeGreaterThan(50);
  expect(own.filter(({ to }) => /^(?:node:|bridge-server|entrypoints)/.test(to))).toEqual([]);
});

test('the browser side and the relay never import each other', () => {
  const sides = ['bridge-server', 'entrypoints'];
  expect(imports.filter(({ from, to }) => sides.includes(top(to)) && top(from) !== top(to))).toEqual([]);
});

test("the relay's folders import one way", () => {
  const inner = imports.filter(({ from, to }) => top(from) === 'bridge-server' && top(to) === 'bridge-server');
  const crossing = inner.filter(({ from, to }) => folder(from) !== folder(to));
  expect(crossing.length).toBeGreaterThan(50);
  expect(crossing.filter(({ from, to }) => layer(from) === -1 || layer(from) >= layer(to))).toEqual([]);
});
