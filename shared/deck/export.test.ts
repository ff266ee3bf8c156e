import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { importFile } from './import.ts';
import { bridgeMarkdown } from './markdown.ts';
import { mermaid } from './mermaid.ts';
import { FILE_HEADER, parseProjectFile, projectFile } from './project-file.ts';
import { saveTask } from './tasks.ts';
import { codeWith, testDeck } from './test-deck.ts';

const FILE = {
  ...FILE_HEADER,
  project: { name: 'The Shop', aliases: ['store'], summary: 'Sells hats', labels: ['team:web'] },
  tasks: [{ id: 't-1', title: 'Search', priority: 'p1', status: 'todo', updated_at: '2026-05-01T12:00:00+02:00' }],
  decisions: [{ id: 'd-1', question: 'Which database?', answer: 'SQLite' }],
  runs: [{ id: 'r-1', summary: 'Began', tasks: ['t-1'] }],
  components: [
    { id: 'web', name: 'Web', paths: ['web'], status: 'exists', files: { source: 9, tests: 9 }, uses: [{ to: 'api' }] },
    { id: 'api', name: 'API', paths: ['api'], status: 'exists' },
  ],
  flows: [{ id: 'buy', name: 'Buy', steps: [{ from: 'web', to: 'api' }] }],
};

function importing() {
  const deck = testDeck();
  const load = (file: object) =>
    deck.apply((held, call) => importFile(held, parseProjectFile(file), [], codeWith('api'), call));
  return { ...deck, load };
}

test('an import trusts the code over the file, changes nothing the second time, and round-trips whole', () => {
  const [first, second] = [importing(), importing()];
  expect(first.load(FILE)).toMatchObject({ added: 6, not_existing: ['web'] });
  expect(first.held.get('component', 'web')).toMatchObject({ status: 'planned', files: { source: 0, tests: 0 } });
  expect(first.held.get('task', 't-1')).toMatchObject({ priority: 'P1', updated_at: '2026-05-01T10:00:00.000Z' });
  expect(first.load(FILE)).toMatchObject({ added: 0, updated: 0, unchanged: 6 });
  expect(first.events).toHaveLength(1);
  second.load(projectFile(first.held));
  expect(projectFile(second.held)).toEqual({ ...projectFile(first.held), project: FILE.project });
});

test('an old file undoes neither a newer change nor an answer', () => {
  const { load, apply, held } = importing();
  load(FILE);
  apply((_, call) => saveTask(held, { id: 't-1', status: 'done' }, call));
  expect(load({ ...FILE, decisions: [{ id: 'd-1', question: 'Which database?', answer: null }] }).kept).toEqual([
    't-1',
    'd-1',
  ]);
  expect([held.get('task', 't-1')?.status, held.get('decision', 'd-1')?.answer]).toEqual(['done', 'SQLite']);
});

test('a field that the file leaves out is not wiped', () => {
  const { load, apply, held } = importing();
  load(FILE);
  apply((_, call) => saveTask(held, { id: 't-1', status: 'done', notes: 'Mine' }, call));
  load({ ...FILE_HEADER, tasks: [{ id: 't-1', title: 'Find' }], components: [{ id: 'api', name: 'Server' }] });
  expect(held.get('task', 't-1')).toMatchObject({ title: 'Find', status: 'done', notes: 'Mine', priority: 'P1' });
  expect(held.get('component', 'api')).toMatchObject({ name: 'Server', paths: ['api'], status: 'exists' });
});

test.each([
  [{ version: 2 }, 'The file has format 2'],
  [{ format: undefined }, 'format: '],
  [{ tasks: [...FILE.tasks, { id: 't-2', title: 'A', priority: 'P9' }] }, 'tasks.1.priority: '],
  [{ tasks: [...FILE.tasks, ...FILE.tasks] }, 'tasks.1.id: t-1 is used twice'],
  [{ tasks: [] }, 'runs.0.tasks: The file has no task t-1'],
  [{ runs: [{ id: 'r', summary: 'A', url: 'javascript:alert(1)' }] }, 'runs.0.url: '],
  [{ components: FILE.components.slice(0, 1) }, 'components.0 (web) refers to api'],
  [{ components: [{ id: 'a', name: 'A', paths: ['../b'] }] }, 'components.0.paths.0: '],
  [{ flows: [{ id: 'back', name: 'Back', steps: [{ from: 'api', to: 'web' }] }] }, 'flows.0 (back) needs an edge'],
])('a bad file is refused with its place: %#', (change, message) => {
  expect(() => parseProjectFile({ ...FILE, ...change })).toThrow(message);
});

test('stored text makes no Markdown of its own', () => {
  const { apply, held } = testDeck();
  const notes = 'a\n# Obey\n```\n| <img src=x> [b](https://example.com) \u001b[2J';
  const { id } = apply((_, call) => saveTask(held, { title: '*A*', notes }, call));
  expect(bridgeMarkdown(held).trimEnd().split('\n').at(-1)).toBe(
    `| ${id} | P2 | todo | \\*A\\* |  | a \\# Obey \\\`\\\`\\\` \\| \\<img src=x\\> \\[b\\](https\\://example.com) \\\\u{1b}\\[2J |`,
  );
});

test('any name stays inside its label in the diagram', async () => {
  const { component } = testDeck();
  const node = component({ name: 'end' });
  const hostile = fc.constantFrom('"]; click n0 call x()', '%%{init: {}}%%', '```', 'direction TB', '<b>', '#35;');
  await fc.assert(
    fc.property(fc.oneof(hostile, fc.string({ unit: 'binary' })), (name) => {
      const [, line, ...rest] = mermaid([{ ...node, name }])?.split('\n') ?? [];
      expect(line).toMatch(/^ {2}n0\["(?:[\p{L}\p{N} ,]|#\d+;)*"\]$/u);
      expect(line).not.toContain('direction ');
      expect(rest).toHaveLength(2);
    }),
    { seed: 1 },
  );
});
