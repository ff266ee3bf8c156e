import * as z from 'zod';
import { parse } from '../parse.ts';
import { Refusal } from '../refusal.ts';
import { iso } from '../time.ts';
import * as field from './fields.ts';
import type { Holdings } from './holdings.ts';
import { BLANK, type Kind } from './model.ts';
import { checkMap } from './system-map.ts';

export const FILE_HEADER = { format: 'bridgedeck-project', version: 1 } as const;
export const LARGEST_FILE = 20 * 1024 * 1024;

const entry = {
  id: field.id,
  author: field.line(200).optional(),
  updated_at: z.iso
    .datetime({ offset: true })
    .overwrite((time) => (Number.isNaN(Date.parse(time)) ? time : iso(Date.parse(time))))
    .optional(),
};

const entries = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.array(z.strictObject({ ...entry, ...shape })).default([]);

const header = z.object({ format: z.literal(FILE_HEADER.format), version: z.int().min(1) });

const fileSchema = z.strictObject({
  ...header.shape,
  project: field.projectSettings.default({}),
  tasks: entries({
    title: field.title,
    notes: field.notes.optional(),
    priority: field.priority.optional(),
    status: field.taskStatus.optional(),
    labels: field.labels.optional(),
  }),
  decisions: entries({
    question: field.question,
    context: field.notes.optional(),
    options: field.options.optional(),
    answer: field.answer.nullable().optional(),
  }),
  runs: entries({
    summary: field.notes.min(1),
    outcome: field.outcome.optional(),
    tasks: z.array(field.id).max(100).optional(),
    labels: field.labels.optional(),
    session_id: field.sessionId.nullable().optional(),
    url: z
      .url({ protocol: /^https?$/ })
      .pipe(field.line(500))
      .nullable()
      .optional(),
  }),
  components: entries({
    name: field.name,
    summary: field.summary.optional(),
    level: field.level.optional(),
    parent: field.id.nullable().optional(),
    paths: field.paths.optional(),
    status: field.componentStatus.optional(),
    files: z.object({ source: z.int(), tests: z.int() }).nullable().optional(),
    uses: z
      .array(z.strictObject({ to: field.id, label: field.caption.default('') }))
      .max(field.MOST_EDGES)
      .optional(),
  }),
  flows: entries({ name: field.name, steps: field.steps(field.id) }),
});

export type ProjectFile = z.infer<typeof fileSchema>;

export const isProjectFile = (value: unknown) => header.safeParse(value).success;

const UNCHANGED = 'Nothing was imported.';

function checkIds(file: ProjectFile): void {
  const fault = (message: string) => new Refusal('INVALID_INPUT', message, `Correct it. ${UNCHANGED}`);
  for (const list of ['tasks', 'decisions', 'runs', 'components', 'flows'] as const) {
    const seen = new Set<string>();
    for (const [index, { id }] of file[list].entries()) {
      if (seen.has(id)) throw fault(`${list}.${index}.id: ${id} is used twice.`);
      seen.add(id);
    }
  }
  const tasks = new Set(file.tasks.map(({ id }) => id));
  for (const [index, run] of file.runs.entries()) {
    const missing = run.tasks?.find((id) => !tasks.has(id));
    if (missing) throw fault(`runs.${index}.tasks: The file has no task ${missing}.`);
  }
}

/** A file must hold together by itself, so it can be checked before a project is made for it. */
export function parseProjectFile(value: unknown): ProjectFile {
  const { version } = parse(header, value, `"bridgedeck export --json" shows the format. ${UNCHANGED}`);
  if (version > FILE_HEADER.version) {
    const message = `The file has format ${version}, and this version reads up to ${FILE_HEADER.version}.`;
    throw new Refusal('NEWER_FORMAT', message, 'Upgrade Bridgedeck.');
  }
  const file = parse(fileSchema, value, `Correct it; lists count from 0. ${UNCHANGED}`);
  checkIds(file);
  const placeOf = (kind: 'component' | 'flow', id: string) =>
    `${kind}s.${file[`${kind}s`].findIndex((one) => one.id === id)} (${id})`;
  checkMap(
    file.components.map((given) => ({ ...BLANK.component, ...given })),
    file.flows,
    placeOf,
  );
  return file;
}

/** All of a project but what belongs to this machine: its id and its folder. */
export function projectFile(held: Holdings) {
  const { name, aliases, summary, labels } = held.project;
  const all = <Of extends Kind>(kind: Of) => held.all(kind).map(({ project: _project, ...rest }) => rest);
  return {
    ...FILE_HEADER,
    project: { name, aliases, summary, labels },
    tasks: all('task'),
    decisions: all('decision'),
    runs: all('run'),
    components: all('component'),
    flows: all('flow'),
  };
}
