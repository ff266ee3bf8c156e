import { Refusal } from '../refusal.ts';
import type { Call } from '../state.ts';
import type { TaskInput } from '../tools/deck-tools.ts';
import { alike, type Holdings, newId, put, type Ruling, sameWords, stamp, theOnly } from './holdings.ts';
import { BLANK, type Task } from './model.ts';

export const isOpen = ({ status }: Task) => status !== 'done' && status !== 'dropped';

/** By id or title. Of several with one title, the open one. */
export function findTask(held: Holdings, given: string): Task {
  const exact = held.get('task', given);
  if (exact) return exact;
  const tasks = held.all('task');
  const named = tasks.filter(({ id, title }) => sameWords(id, given) || sameWords(title, given));
  const found = named.some(isOpen) ? named.filter(isOpen) : named;
  return theOnly('task', given, found, tasks.filter(isOpen));
}

const revised = (task: Task, input: TaskInput): Task => ({
  ...task,
  title: input.title ?? task.title,
  notes: input.notes ?? task.notes,
  priority: input.priority ?? task.priority,
  status: input.status === 'open' ? 'todo' : (input.status ?? task.status),
  labels: input.labels ?? task.labels,
});

function createTask(held: Holdings, input: TaskInput, call: Call): Ruling<Task> {
  const { title } = input;
  if (!title) throw new Refusal('INVALID_INPUT', 'A new task needs a title.', 'Give title, or id to change a task.');
  // A model that did not see its answer sends the same call again.
  const isAsWanted = (task: Task) =>
    (task.status === 'idea') === (input.status === 'idea') && alike(revised(task, input), task);
  const repeated = held.all('task').find((task) => task.title === title && isOpen(task) && isAsWanted(task));
  if (repeated) return { value: repeated, edits: [] };
  const entry = stamp(held, newId(held, 'task', call), call);
  const task = revised({ ...entry, title, ...BLANK.task }, input);
  return { value: task, edits: [put('task', task, `New ${task.status === 'idea' ? 'idea' : 'task'}: ${title}`)] };
}

/** `{title, status: "done"}` closes the open task of that title. Notes of its own make it another task. */
function meansUpdate(held: Holdings, { action, title = '', notes }: TaskInput): boolean {
  if (action) return action === 'update';
  return notes === undefined && held.all('task').some((task) => isOpen(task) && sameWords(task.title, title));
}

export function saveTask(held: Holdings, input: TaskInput, call: Call): Ruling<Task> {
  const given = input.id ?? (meansUpdate(held, input) ? input.title : undefined);
  if (!given) return createTask(held, input, call);
  const before = findTask(held, given);
  const after = revised(before, input.id ? input : { ...input, title: undefined });
  if (alike(after, before)) return { value: before, edits: [] };
  const task = { ...after, ...stamp(held, before.id, call) };
  return { value: task, edits: [put('task', task, `${task.priority} ${task.status}: ${task.title}`)] };
}
