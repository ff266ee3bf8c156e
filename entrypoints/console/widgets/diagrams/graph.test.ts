import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { LEVELS } from '../../../../shared/deck/model.ts';
import type { MapNode } from '../../../../shared/deck/view.ts';
import { type Graph, linkKey, mapAt, surroundings } from './graph.ts';
import { type Box, layOut, type Point } from './layout.ts';

/** Its id is its path, such as "shop/api/orders". */
function node(id: string, uses: string[] = [], status: MapNode['status'] = 'exists'): MapNode {
  const path = id.split('/');
  const parent = path.slice(0, -1).join('/') || null;
  const edges = uses.map((to) => ({ to, label: `by ${path.at(-1)}` }));
  return { id, name: id, summary: '', level: LEVELS[path.length - 1], parent, status, files: null, uses: edges };
}

const SHOP = [
  node('shop'),
  node('bank', [], 'external'),
  node('shop/web', ['shop/api']),
  node('shop/api', [], 'planned'),
  node('shop/api/orders', ['shop/api/pay']),
  node('shop/api/pay', ['bank', 'gone']),
  node('shop/api/refunds', ['bank', 'shop/web'], 'planned'),
];

const linksOf = ({ links }: Graph) => links.map(({ from, to, planned }) => `${from} ${planned ? '..>' : '->'} ${to}`);

test('edges are lifted to the level on show, merged, and dropped where both ends are in one box', () => {
  expect(mapAt(SHOP, 'context', 'vision').links).toEqual([
    { from: 'shop', to: 'bank', labels: ['by pay', 'by refunds'], planned: false },
  ]);
  expect(linksOf(mapAt(SHOP, 'container', 'vision'))).toEqual([
    'shop/web ..> shop/api',
    'shop/api -> bank',
    'shop/api ..> shop/web',
  ]);
});

test('Today does not lift the edges of what is planned, and keeps a planned frame around what exists', () => {
  const today = mapAt(SHOP, 'component', 'today');
  expect(today.nodes.map(({ id }) => id)).toEqual(SHOP.slice(0, -1).map(({ id }) => id));
  expect(mapAt(SHOP, 'container', 'today').links.filter(({ from }) => from === 'shop/api')).toEqual([
    { from: 'shop/api', to: 'bank', labels: ['by pay'], planned: false },
  ]);
});

test("a node's surroundings are its own links' ends, inside their frames", () => {
  const near = surroundings(mapAt(SHOP, 'component', 'vision'), 'shop/api/pay');
  expect(near.nodes.map(({ id }) => id)).toEqual(['shop', 'bank', 'shop/api', 'shop/api/orders', 'shop/api/pay']);
  expect(linksOf(near)).toEqual(['shop/api/orders -> shop/api/pay', 'shop/api/pay -> bank']);
});

function distanceToBorder({ x, y }: Point, { left, top, width, height }: Box): number {
  return Math.abs(Math.max(left - x, x - left - width, top - y, y - top - height));
}

test('any map is laid out, with each route running from the border of one end to that of the other', async () => {
  const name = fc.constantFrom('a', 'b', 'constructor');
  const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join('/'));
  const nodes = fc.uniqueArray(fc.tuple(path, fc.array(path, { maxLength: 4 })), {
    selector: ([id]) => id,
    maxLength: 32,
    size: 'max',
  });
  await fc.assert(
    fc.property(nodes, fc.constantFrom(...LEVELS), fc.constantFrom('', 'calls'), (made, level, caption) => {
      const graph = mapAt(
        made.map(([id, uses]) => node(id, uses)),
        level,
        'vision',
      );
      const { boxes, routes } = layOut({ ...graph, links: graph.links.map((link) => ({ ...link, caption })) });
      for (const link of graph.links) {
        const { points } = routes.get(linkKey(link));
        expect(distanceToBorder(points[0], boxes.get(link.from))).toBeLessThan(1);
        expect(distanceToBorder(points.at(-1), boxes.get(link.to))).toBeLessThan(1);
      }
    }),
    { seed: 1, numRuns: 100 },
  );
});
