import { split } from 'shlex';
import { PRIORITIES, type Task } from '../deck/model.ts';
import { labelSchema } from '../labels.ts';
import type { NamedAction } from '../named-actions/declaration.ts';
import type { ParameterValues } from '../named-actions/request.ts';
import type { TaskInput } from '../tools/deck-tools.ts';

/** These only ever become an approval card, so a model may choose them too. */
export type Verb = { is: 'action'; name: string; values: ParameterValues } | { is: 'pause' | 'unpause' };

/** These take effect at once, so only the person's own words count. */
export type Edit = { is: 'task'; task: TaskInput } | { is: 'answer'; decision: string; answer: string } | Steering;

/** For one job, or one run of a workflow. */
export type Steering = { is: 'steer'; verb: string; id: string };

function wordsOf(line: string): string[] {
  try {
    return split(line);
  } catch {
    // An apostrophe in a sentence is no quote.
    return [];
  }
}

/** "deploy environment=staging", or "deploy staging" where only one parameter has that choice. */
export function readVerb(line: string, actions: Record<string, NamedAction>): Verb | null {
  const [first = '', ...words] = wordsOf(line);
  const name = first.toLowerCase();
  if (!Object.hasOwn(actions, name)) {
    if (!['', 'all', 'everything'].includes(words.join(' ').toLowerCase())) return null;
    return name === 'pause' ? { is: 'pause' } : ['resume', 'unpause'].includes(name) ? { is: 'unpause' } : null;
  }
  const parameters = Object.entries(actions[name]?.parameters ?? {});
  const values = new Map<string, string>();
  for (const word of words.filter((word) => word !== 'to')) {
    const takers = parameters.filter(([, each]) => each.type === 'choice' && each.values.includes(word));
    const [, key = takers.length === 1 ? takers[0]?.[0] : undefined, value = word] = /^(\w+)=(.*)$/s.exec(word) ?? [];
    if (!key || values.has(key)) return null;
    values.set(key, value);
  }
  return { is: 'action', name, values: Object.fromEntries(values) };
}

/** Priority and labels may end the line: "task: Fix the login p0 area:auth". */
function newTask(status: Task['status'], text: string): Edit {
  const words = text.trim().split(/\s+/);
  const priorityOf = (word: string) => PRIORITIES.find((each) => each === word.toUpperCase());
  // A time of day or a link has a colon too.
  const isLabel = (word: string) => /^\p{L}[^:]*:(?!\/)/u.test(word) && labelSchema.safeParse(word).success;
  const end = words.findLastIndex((word) => !priorityOf(word) && !isLabel(word));
  const tags = words.splice(end + 1);
  const [priority, labels] = [tags.map(priorityOf).find(Boolean), tags.filter((tag) => !priorityOf(tag))];
  return { is: 'task', task: { action: 'create', title: words.join(' '), status, priority, labels } };
}

const MOVES: Record<string, Task['status']> = { todo: 'todo', doing: 'doing', done: 'done', drop: 'dropped' };

/** An imported id can be any word, so `isKnown` tells "done search" from the filter "done tasks". */
export function readEdit(line: string, isKnown: (kind: 'task' | 'decision', id: string) => boolean): Edit | null {
  const [, kind, title] = /^(task|idea):\s(.+)$/is.exec(line) ?? [];
  if (kind && title) return newTask(kind.toLowerCase() === 'idea' ? 'idea' : 'todo', title);
  const [, decision, answer] = /^answer\s+(\S+)\s+(.+)$/is.exec(line) ?? [];
  if (decision && answer && (decision.startsWith('d-') || isKnown('decision', decision)))
    return { is: 'answer', decision, answer };
  const [, move = '', id = ''] = /^(todo|doing|done|drop)\s+(\S+)$/i.exec(line) ?? [];
  const status = MOVES[move.toLowerCase()];
  if (status && (id.startsWith('t-') || isKnown('task', id))) return { is: 'task', task: { id, status } };
  const [, verb, work] = /^(pause|resume|cancel)\s+((?:job|run)-\w+)$/.exec(line.toLowerCase()) ?? [];
  return verb && work ? { is: 'steer', verb, id: work } : null;
}
