import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Project } from '../deck/model.ts';
import { Refusal } from '../refusal.ts';
import { readQuery } from './query.ts';

const blank = { summary: '', directory: null, labels: [], measured: null };
const PROJECTS: Project[] = [
  { ...blank, id: 'shop', name: 'Corner Shop', aliases: ['store'] },
  { ...blank, id: 'map', name: 'map', aliases: [] },
  { ...blank, id: 'todo', name: 'todo', aliases: ['today'] },
];
const read = (line: string) => readQuery(line, PROJECTS, '2028-03-15');

test.each([
  ['tasks p0 area:ai', { subject: 'tasks', priorities: ['P0'], labels: ['area:ai'], project: undefined }],
  ['Show me the blocked P1 tasks in Corner Shop', { priorities: ['P1'], statuses: ['blocked'], project: 'shop' }],
  ['tasks store by status', { project: 'shop', by: 'status' }],
  ['tasks "not by hand, today"', { search: 'not by hand, today', by: undefined }],
  ['tasks todo', { statuses: ['todo'], project: undefined }],
  ['tasks in progress project:todo', { statuses: ['doing'], project: 'todo' }],
  ['costs today', { period: { name: 'today' }, project: undefined }],
  ['What waits for me?', { subject: 'inbox' }],
  ['list all projects', { subject: 'projects' }],
  ['map today', { subject: 'map', statuses: ['today'], project: undefined }],
  ['tasks project:map', { subject: 'tasks', project: 'map' }],
  ['costs model:gpt-6.1-sol everywhere', { model: 'gpt-6.1-sol', project: null, labels: [] }],
  ['What did area:ai cost this month?', { labels: ['area:ai'], period: { from: '2028-03-01', to: '2028-03-15' } }],
  ['costs last month per model', { by: 'model', period: { from: '2028-02-01', to: '2028-02-29' } }],
  ['costs last week', { period: { from: '2028-03-06', to: '2028-03-12' } }],
  ['costs in the last 7 days', { period: { from: '2028-03-09', to: '2028-03-15' } }],
  ['costs in December', { period: { from: '2027-12-01', to: '2027-12-31' } }],
  ['costs 2028-01-05..2028-01-09', { period: { from: '2028-01-05', to: '2028-01-09' } }],
  ['costs release:2028-01 day:today', { labels: ['release:2028-01', 'day:today'], period: undefined }],
])('%s needs no model', (line, query) => {
  expect(read(line)).toMatchObject(query);
});

test.each([
  'tasks that are not p0',
  'costs of area:ai or area:web',
  'costs this month and last month',
  'costs p0',
  'tasks last week',
  'ideas by model',
  'tasks and costs',
  'costs project:nowhere',
  'why is it so dear?',
])('"%s" is not answered with a word left out', (line) => {
  expect(read(line)).toBeNull();
});

test.each(['costs 2028-02-30', 'costs 2028-13', 'runs 2028-02-02..2028-02-01'])('%s is refused', (line) => {
  expect(() => read(line)).toThrow('no range of days');
});

test('no line fails in any other way', async () => {
  const word = fc.oneof(
    fc.constantFrom('costs', 'tasks', 'by', 'last', 'days', 'may', '"', '9999', '0000-00'),
    fc.string(),
  );
  const line = fc.array(word).map((words) => words.join(' '));
  const readOrRefuse = (text: string) => {
    try {
      read(text);
    } catch (error) {
      expect(error).toBeInstanceOf(Refusal);
    }
  };
  await fc.assert(fc.property(line, readOrRefuse), { seed: 6, numRuns: 2000 });
});
