import * as z from 'zod';
import * as field from '../deck/fields.ts';
import { SECTIONS } from '../deck/sections.ts';
import { declareTool, type FeatureTool } from './feature-tool.ts';

/** MCP clients give up on a call after a minute. */
export const LONGEST_WAIT = 50;

const project = field.reference.optional().describe("The project's id, name or alias. Usually left out");
const offset = z.coerce.number().int().min(0).optional().describe('For a list: the next_offset of the page before');
const taskList = field.listOf(z.array(field.reference).max(50)).optional();

const briefInput = z.strictObject({
  project,
  section: field.oneOf(SECTIONS).optional().describe('Only this section, with whole entries, a page at a time'),
  labels: field.labels.optional().describe('Only tasks and runs with all of these key:value labels'),
  search: field.line(200).optional().describe('Only entries with all of these words'),
  offset,
});

const reportInput = z.strictObject({
  project,
  summary: field.notes.min(1).describe('What you did, and what is left'),
  outcome: field.outcome.optional().describe('How it ended; done by default'),
  tasks: taskList.describe('Ids or titles of the tasks that you worked on'),
  closes: taskList.describe('Ids or titles of the tasks that are now done'),
  labels: field.labels.optional().describe("key:value labels, such as area:ai. The session's costs carry them"),
  session_id: field.sessionId.optional().describe("The agent's own session id, if you know it"),
});

const taskInput = z.strictObject({
  project,
  action: field
    .oneOf(['create', 'update', 'list'], { add: 'create', edit: 'update' })
    .optional()
    .describe('By default: update with id or the title of an open task, create with a new title, else list'),
  id: field.reference.optional().describe('The id or title of the task to update'),
  title: field.title.optional().describe('One line'),
  notes: field.notes.optional().describe('Details'),
  priority: field.priority.optional().describe('P0 is the most urgent; P2 by default'),
  status: field.taskStatusOrOpen
    .optional()
    .describe('todo by default. An idea is a task that nobody has committed to. open lists todo, doing and blocked'),
  labels: field.labels.optional().describe('key:value labels, such as area:ai. They replace the earlier ones'),
  offset,
});

const edge = z.preprocess(
  (given) => (typeof given === 'string' ? { to: given } : given),
  z.strictObject({ to: field.reference, label: field.caption.default('') }),
);

const componentInput = z.strictObject({
  project,
  action: field
    .oneOf(['save', 'remove', 'list'], { create: 'save', add: 'save', update: 'save', delete: 'remove' })
    .optional()
    .describe('By default: save with a name or id, else list'),
  kind: field.oneOf(['component', 'flow']).optional().describe('By default: flow with steps, else component'),
  name: field.name.optional().describe('Its name. One that is not known yet makes a new entry'),
  id: field.name.optional().describe('Its id. Together with name, renames it'),
  summary: field.summary.optional().describe('What it does'),
  level: field.level.optional().describe('Its C4 level: a context holds containers, which hold components'),
  parent: field.line(200).nullable().optional().describe('The id or name of what holds it. Empty for nothing'),
  paths: field.paths.optional().describe("Files, folders or globs from the repository's root. !glob leaves files out"),
  status: field.componentStatus
    .optional()
    .describe("exists is refused unless paths match a file. external is someone else's system"),
  uses: field
    .listOf(z.array(edge).max(field.MOST_EDGES))
    .optional()
    .describe('All its edges, each to the id or name of a known component'),
  steps: field
    .steps(field.reference)
    .optional()
    .describe("A flow's steps, in order. Each follows an edge in its direction"),
  offset,
});

const askInput = z.strictObject({
  project,
  question: field.question.optional().describe('What the person should decide'),
  context: field.notes.optional().describe('What they need to know to decide'),
  options: field.options.optional().describe('Answers to choose from. They may give another'),
  id: field.reference.optional().describe('An earlier decision, to read or wait for its answer'),
  wait_seconds: z.coerce.number().min(0).max(LONGEST_WAIT).optional().describe('How long to wait for the answer'),
});

export type ReportInput = z.infer<typeof reportInput>;
export type TaskInput = z.infer<typeof taskInput>;
export type ComponentInput = z.infer<typeof componentInput>;
export type AskInput = z.infer<typeof askInput>;

const reporting = { scope: 'report', annotations: { untrustedContentHint: true } } as const;

export const briefTool = declareTool({
  ...reporting,
  name: 'bridge_brief',
  title: "Read the project's brief",
  description:
    'Read this before you start work: what exists in the project, its open tasks, recent runs, and decisions that wait or were answered. Each section gives its total and its first items.',
  annotations: { readOnlyHint: true, untrustedContentHint: true },
  input: briefInput,
});

export const reportTool = declareTool({
  ...reporting,
  name: 'bridge_report',
  title: 'Report a run',
  description: 'Call this when you stop work: record what you did, and close the tasks that you finished.',
  input: reportInput,
});

export const taskTool = declareTool({
  ...reporting,
  name: 'bridge_task',
  title: 'Create, update or list tasks and ideas',
  description:
    'Create, update or list tasks and ideas. An update changes only the fields that you give. ' +
    'A list has the open tasks, most urgent first, and takes priority, status, labels and words of a title as filters.',
  input: taskInput,
});

export const componentTool = declareTool({
  ...reporting,
  name: 'bridge_component',
  title: 'Map a component or a flow',
  description:
    "Save, remove or list the components of the project's system map, with their edges, and the flows along those edges. " +
    'Saving changes only the fields that you give, and a list takes status, level, parent and words of a name as filters. ' +
    'A component exists exactly while its paths match a file in the repository.',
  input: componentInput,
});

export const measureTool = declareTool({
  ...reporting,
  name: 'bridge_measure',
  title: 'Recount the code',
  description:
    "Recount each component's source and test files, and correct which ones exist. This happens by itself after a commit or checkout; call it for changes that are not committed.",
  input: z.strictObject({ project }),
});

export const askTool = declareTool({
  ...reporting,
  name: 'bridge_ask',
  title: 'Ask the person to decide',
  description:
    'Put a decision to the person, who is notified. Wait for the answer, or go on with other work and read it later by its id or in the brief. An answer is not an approval of an action.',
  input: askInput,
});

export const DECK_TOOLS: FeatureTool[] = [briefTool, reportTool, taskTool, componentTool, measureTool, askTool];
