import * as z from 'zod';
import { withoutSecrets } from '../conversation/redact.ts';
import { labelsSchema } from '../labels.ts';
import { clip, label } from '../text.ts';
import { COMPONENT_STATUSES, LEVELS, PRIORITIES, RUN_OUTCOMES, TASK_STATUSES } from './model.ts';

const within = (limit: number) => z.string().max(limit, { abort: true });

// A placeholder can be longer than its secret, so these cut the text to its limit again.
const prose = (limit: number) => within(limit).overwrite((text) => clip(withoutSecrets(text).trim(), limit));
export const line = (limit: number) => within(limit).overwrite((text) => label(withoutSecrets(text), limit));

const spelling = (word: string) => word.trim().toLowerCase().replace(/[ -]/g, '_');

/** One of `words`, in any case, or another word for it. */
export function oneOf<const Word extends string>(words: readonly Word[], synonyms: Record<string, NoInfer<Word>> = {}) {
  const known = new Map([...words.map((word) => [spelling(word), word] as const), ...Object.entries(synonyms)]);
  const meaning = (given: unknown) =>
    typeof given === 'string' || typeof given === 'number' ? known.get(spelling(`${given}`)) : undefined;
  return z.preprocess((given) => meaning(given) ?? given, z.enum(words));
}

/** A lone string stands for a list of one. */
export const listOf = <Item>(list: z.ZodType<Item[]>) =>
  z.preprocess((given) => (typeof given === 'string' ? [given] : given), list);

export const unique = <Item>(items: Item[]) => [...new Set(items)];

/** Ids appear in hints and in diagrams, so they hold nothing but a word. */
export const id = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]{0,59}$/u, 'Expected up to 60 letters, digits or _.-');
/** An id, name or title. */
export const reference = line(200).min(1);
export const title = line(200).min(1);
export const name = line(80).min(1);
export const notes = prose(4000);
export const summary = line(500);
export const caption = line(200);
export const question = prose(1000).min(1);
export const options = listOf(z.array(title).max(10));
export const answer = prose(4000).min(1);
export const labels = listOf(labelsSchema.overwrite(unique));
export const sessionId = z.string().min(1).max(400);

export const priority = oneOf(PRIORITIES, { 0: 'P0', 1: 'P1', 2: 'P2', 3: 'P3', high: 'P1', medium: 'P2', low: 'P3' });
const STATUS_SYNONYMS = {
  pending: 'todo',
  in_progress: 'doing',
  completed: 'done',
  closed: 'done',
  cancelled: 'dropped',
  canceled: 'dropped',
} as const;
export const taskStatus = oneOf(TASK_STATUSES, { ...STATUS_SYNONYMS, open: 'todo' });
/** In a list, `open` means more than `todo`. */
export const taskStatusOrOpen = oneOf([...TASK_STATUSES, 'open'], STATUS_SYNONYMS);
export const outcome = oneOf(RUN_OUTCOMES, { success: 'done', completed: 'done', failure: 'failed' });
export const level = oneOf(LEVELS, { system: 'context' });
export const componentStatus = oneOf(COMPONENT_STATUSES, { existing: 'exists', built: 'exists', done: 'exists' });

/** The time to match a glob multiplies with each wildcard, and most of all with those in one name. */
const isQuickToMatch = (path: string) => (path.match(/\*+|\{/g) ?? []).length <= 6 && !/(?:\*+[^*/]+){3}\*/.test(path);

const glob = within(200)
  .trim()
  .refine(
    (path) => !/^(?:[/\\~]|[A-Za-z]:)|(?:^|[/\\])\.\.(?:$|[/\\])/.test(path),
    'Expected a path from the root of the repository, with no "..", such as src/api or src/**/*.sql',
  )
  .refine(isQuickToMatch, 'Expected at most 6 of *, ** and {a,b}, and at most 3 stars in one name')
  .overwrite((path) => path.replace(/(?<=^!?)(?:\.\/+)+(?=.)|(?<=.)\/+$/g, '').replace(/^\.$/, '**'))
  .regex(/^!?[^!]/, 'Expected a file, folder or glob');

export const paths = listOf(z.array(glob).max(30).overwrite(unique));
export const MOST_EDGES = 50;
/** `end` is how a step names a component. */
export const steps = (end: z.ZodString) =>
  z
    .array(z.strictObject({ from: end, to: end, text: caption.default('') }))
    .min(1)
    .max(50);

/** What the owner can set on a project. */
export const projectSettings = z
  .strictObject({ name, aliases: listOf(z.array(name.toLowerCase()).max(20).overwrite(unique)), summary, labels })
  .partial();
export type ProjectSettings = z.infer<typeof projectSettings>;
