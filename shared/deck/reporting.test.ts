import { expect, test } from 'vitest';
import { askTool, reportTool, taskTool } from '../tools/deck-tools.ts';
import { overview, pageOf, sectionsOf } from './brief.ts';
import { answerDecision, askDecision } from './decisions.ts';
import { addProject, editProject, pickProject } from './projects.ts';
import { attribution, reportRun } from './runs.ts';
import { saveTask } from './tasks.ts';
import { testDeck } from './test-deck.ts';

function reporting() {
  const deck = testDeck();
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
  expect(overview(held, { labels: ['n:1'], search: 'P0 WORD' }).tasks.total).toBe(50);

  const { tasks } = sectionsOf(held, {});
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
