import { expect, test } from 'vitest';
import { askTool, reportTool, taskTool } from '../tools/deck-tools.ts';
import { overview, pageOf } from './brief.ts';
import { listComponents } from './components.ts';
import { answerDecision, askDecision } from './decisions.ts';
import { addProject, editProject, pickProject } from './projects.ts';
import { attribution, reportRun } from './runs.ts';
import { list } from './sections.ts';
import { saveTask } from './tasks.ts';
import { testDeck } from './test-deck.ts';

function reporting(name?: string) {
  const deck = testDeck(name);
  return {
    ...deck,
    task: (input: object) => deck.apply((held, call) => saveTask(held, taskTool.input.parse(input), call)),
    report: (input: object) => deck.apply((held, call) => reportRun(held, reportTool.input.parse(input), call)),
    ask: (input: object) => deck.apply((held, call) => askDecision(held, askTool.input.parse(input), call)),
  };
}

test("a model's spellings are understood, and a repeated call adds no second task", () => {
  const { task, held } = reporting();
  const input = { title: ' Fix\nlogin ', priority: 'p0', status: 'In Progress', labels: 'Area:AI' };
  const first = task(input);
  expect(first).toMatchObject({ title: 'Fix login', priority: 'P0', status: 'doing', labels: ['area:ai'] });
  expect(task(input)).toEqual(first);
  expect(task({ id: 'fix LOGIN', priority: 3 })).toMatchObject({ id: first.id, priority: 'P3', status: 'doing' });
  expect(held.all('task')).toHaveLength(1);
  task({ title: 'Fix login', notes: 'The other one' });
  expect(() => task({ id: 'Fix login', status: 'done' })).toThrow('Several tasks match');
  expect(() => task({ title: 'A', priorty: 'P0' })).toThrow('priorty');
});

test('a title closes the open task of that name, and an idea does not swallow a new task', () => {
  const { task, held } = reporting();
  const { id } = task({ title: 'Search' });
  expect(task({ title: 'search', status: 'done' })).toMatchObject({ id, title: 'Search', status: 'done' });
  task({ title: 'Dark mode', status: 'idea' });
  expect(task({ action: 'create', title: 'Dark mode' }).status).toBe('todo');
  expect(held.all('task')).toHaveLength(3);
});

test('a filter leaves out only what it speaks of', () => {
  const { task, ask, component, held } = reporting();
  for (const status of ['idea', 'todo', 'doing', 'done']) task({ title: `A ${status}`, status, labels: 'area:ai' });
  ask({ question: 'Which?' });
  component({ name: 'Stripe', status: 'external' });
  component({ name: 'API' });
  const statusesOf = (status: string) => list.tasks(held, { statuses: [status] }).map((one) => one.status);
  expect(statusesOf(`${taskTool.input.parse({ status: 'Open' }).status}`)).toEqual(['doing', 'todo']);
  expect(list.tasks(held, { search: 'agent' })).toEqual([]);
  expect(overview(held, { labels: ['area:web'] })).toMatchObject({
    tasks: { total: 0 },
    decisions: { total: 1 },
    components: { total: 2 },
  });
  expect(listComponents(held, { status: 'planned' })).toMatchObject([{ id: 'api' }]);
});

test('a glob that would take minutes to match is refused at once', () => {
  const { component } = reporting();
  for (const paths of ['*?*?*?*?#', '{,}'.repeat(30)])
    expect(() => component({ name: 'A', paths })).toThrow('at most 6');
  expect(component({ name: 'A', paths: 'packages/*/src/**/*.test.{ts,tsx}' }).paths).toHaveLength(1);
});

test("a later report from another project does not take a session's costs", () => {
  const [shop, blog] = [reporting(), reporting('blog')];
  shop.report({ summary: 'One', labels: 'area:ai', session_id: 's1' });
  for (const summary of ['Two', 'Three']) blog.report({ summary, labels: 'area:web', session_id: 's1' });
  expect(attribution([shop.held, blog.held]).sessions).toEqual([
    { session_id: 's1', project: 'shop', labels: ['area:ai'] },
  ]);
});

test('secrets are not stored, and their placeholders do not push text past its limit', () => {
  const { task, events } = reporting();
  const key = `ghp_${'a1'.repeat(18)}`;
  expect(task({ title: `Rotate ${key}`, notes: `Use ${key}` })).toMatchObject({ notes: 'Use [REDACTED]' });
  expect(events).toEqual(['New task: Rotate [REDACTED]']);
  expect(task({ title: 'A_TOKEN=abcd '.repeat(15) }).title).toHaveLength(200);
});

test("a session's costs carry the labels of its runs, and of their tasks as they are now", () => {
  const { task, report, held } = reporting();
  const { id } = task({ title: 'Summaries', labels: ['area:ai'] });
  expect(report({ summary: 'One', closes: 'summaries', session_id: 's1' }).closed).toEqual([id]);
  report({ summary: 'Two', labels: 'kind:bug', session_id: 's1' });
  report({ summary: 'By hand', labels: 'kind:docs' });
  expect(task({ id, labels: ['area:ml'] }).status).toBe('done');
  expect(attribution([held]).sessions).toEqual([
    { session_id: 's1', project: 'shop', labels: ['area:ml', 'kind:bug'] },
  ]);
  expect(() => report({ summary: 'Three', closes: ['nothing'] })).toThrow('There is no task "nothing"');
});

test('a question is put once, its first answer stands, and no agent can pile them up', () => {
  const { ask, apply, events } = reporting();
  const { id } = ask({ question: 'Which?', options: ['A', 'B'] });
  expect(ask({ question: 'Which?', options: ['A', 'B'] }).id).toBe(id);
  const answer = (text: string) => apply((held, call) => answerDecision(held, id, text, call));
  expect(answer('A')).toEqual(answer('A'));
  expect(() => answer('B')).toThrow('has been answered');
  expect(events).toEqual(['Asked: Which?', 'Answered: Which?']);
  for (let number = 0; number < 50; number++) ask({ question: `Number ${number}?` });
  expect(() => ask({ question: 'One more?' })).toThrow('50 decisions already wait');
});

test('the brief of a large project stays small, and its pages reach every task', () => {
  const { task, report, ask, component, held } = reporting();
  const long = 'word '.repeat(190);
  for (let number = 0; number < 200; number++) {
    task({
      title: `${number} ${long.slice(0, 190)}`,
      notes: long,
      priority: 3 - (number % 4),
      labels: `n:${number % 2}`,
    });
    report({ summary: long });
    if (number < 40) component({ name: ask({ question: `${number} ${long}` }).id });
  }
  const brief = overview(held, {});
  expect(JSON.stringify(brief).length).toBeLessThan(12_000);
  expect(brief.tasks.total).toBe(200);
  expect(new Set(brief.tasks.items.map(({ priority }) => priority))).toEqual(new Set(['P0']));
  expect(overview(held, { labels: ['n:1'], search: '199 WORD' }).tasks.items).toContainEqual(
    expect.objectContaining({ title: expect.stringMatching(/^199 /) }),
  );

  const tasks = list.tasks(held);
  const paged = [];
  for (let page = pageOf(tasks); ; page = pageOf(tasks, page.next_offset)) {
    paged.push(...page.items);
    if (page.next_offset === null) break;
  }
  expect(paged).toEqual(tasks);
});

test('projects with one name stay apart, and the id of a removed one goes to no other folder', () => {
  const first = addProject([], { directory: '/work/app', aliases: ['main'] }).value;
  const second = addProject([first], { directory: '/home/app' }).value;
  const both = [first, second];
  expect(['app', 'APP-2', 'Main'].map((name) => pickProject(both, name))).toEqual([first, second, first]);
  expect(() => pickProject(both)).toThrow('Name a project');
  expect(() => editProject(both, second, { aliases: ['main'] })).toThrow('already means the project app');
  const idAfterRemoval = (directory: string) => addProject([], { directory }, [first]).value.id;
  expect(['/work/app', '/other/app'].map(idAfterRemoval)).toEqual(['app', 'app-2']);
});
