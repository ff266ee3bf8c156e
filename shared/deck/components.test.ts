import { expect, test } from 'vitest';
import { componentTool } from '../tools/deck-tools.ts';
import { removeComponent, removeFlow, saveFlow } from './components.ts';
import { isTestFile, recount } from './measurement.ts';
import { codeWith, testDeck } from './test-deck.ts';

function shop() {
  const deck = testDeck();
  deck.component({ name: 'Database', status: 'external' });
  deck.component({ name: 'API', paths: 'api', uses: [{ to: 'database', label: 'reads' }] }, codeWith('api'));
  deck.component({ name: 'Web App', paths: 'web', uses: 'api' });
  const flow = (...steps: object[]) =>
    deck.apply((held, call) => saveFlow(held, componentTool.input.parse({ name: 'Checkout', steps }), call));
  return { ...deck, flow };
}

test('no way of saying "exists" makes a component without files exist', () => {
  const { component, held } = shop();
  expect(() => component({ name: 'Mail', paths: 'mail', status: 'exists' })).toThrow('its paths match no file');
  expect(() => component({ name: 'Mail', status: 'Built' })).toThrow('it has no paths');
  expect(() => component({ name: 'Database', status: 'exists' })).toThrow('it has no paths');
  expect(held.get('component', 'mail')).toBeUndefined();
  expect(component({ name: 'api', paths: 'moved' })).toMatchObject({ status: 'planned', files: { source: 0 } });
  expect(component({ name: 'api', paths: [] })).toMatchObject({ status: 'planned', files: null });
});

test('a recount turns components both ways, and says so', () => {
  const { apply, held, events } = shop();
  expect(apply((_, call) => recount(held, codeWith('web'), call))).toEqual({
    appeared: ['web-app'],
    vanished: ['api'],
  });
  expect(events).toContain('API no longer exists: its paths match no file');
  expect(held.get('component', 'database')).toMatchObject({ status: 'external', files: null });
});

test('a change keeps what it does not name, and names that read alike stay apart', () => {
  const { component } = shop();
  const renamed = component({ id: 'API', name: 'Orders' }, codeWith('api'));
  expect(renamed).toMatchObject({ id: 'api', name: 'Orders', status: 'exists', uses: [{ label: 'reads' }] });
  expect(['C++', 'C#', '日本語', '🚀'].map((name) => component({ name }).id)).toEqual([
    'c',
    'c-2',
    '日本語',
    'unnamed',
  ]);
  expect(() => component({ id: 'api', name: 'web app' })).toThrow('web-app already has that name');
});

test('levels nest, so parents cannot form a cycle', () => {
  const { component } = shop();
  expect(component({ name: 'Cart', parent: 'Web App' })).toMatchObject({ level: 'component', parent: 'web-app' });
  expect(() => component({ name: 'Web App', parent: 'cart' })).toThrow('a container inside the component cart');
  expect(() => component({ name: 'Web App', level: 'component' })).toThrow('cart would be a component inside');
  expect(component({ name: 'Cart', parent: '' }).parent).toBeNull();
});

test('a flow follows real edges, which then cannot be taken from under it', () => {
  const { component, flow, apply, held } = shop();
  expect(() => flow({ from: 'Web App', to: 'Database' })).toThrow('an edge from web-app to database for its step 1');
  expect(() => flow({ from: 'api', to: 'Web App' })).toThrow('an edge from api to web-app');
  expect(flow({ from: 'Web App', to: 'API' }).steps).toEqual([{ from: 'web-app', to: 'api', text: '' }]);
  expect(() => component({ name: 'Web App', uses: [] })).toThrow('The flow checkout needs an edge');
  expect(() => apply(() => removeComponent(held, { id: 'api' }))).toThrow('The flow checkout');
  apply(() => removeFlow(held, { name: 'checkout' }));
  apply(() => removeComponent(held, { id: 'api' }));
  expect(held.get('component', 'web-app')?.uses).toEqual([]);
});

test.each(['../other', 'src/../../other', '/etc', '~/code', 'C:\\code', '..\\other', ''])(
  'the path %j is refused',
  (path) => {
    expect(componentTool.input.safeParse({ paths: [path] }).success).toBe(false);
  },
);

test('paths are taken as people type them', () => {
  expect(componentTool.input.parse({ paths: ['!./src/made'] }).paths).toEqual(['!src/made']);
  expect(componentTool.input.parse({ paths: ['./src/', 'src', '.', './', 'a..b'] }).paths).toEqual([
    'src',
    '**',
    'a..b',
  ]);
});

test("each language's tests are told from its sources", () => {
  const tests = [
    'a.test.tsx',
    'x/a_test.go',
    'test_a.py',
    'a_spec.rb',
    'src/test/A.java',
    'CartTests.swift',
    'App.Tests/A.cs',
  ];
  const sources = ['latest.ts', 'contest/a.ts', 'src/Contest.java', 'attestation.py', 'inspect/a.ts', 'testing.md'];
  expect([...tests, ...sources].filter(isTestFile)).toEqual(tests);
});
