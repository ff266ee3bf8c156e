export const PRIORITIES = ['P0', 'P1', 'P2', 'P3'] as const;
export const TASK_STATUSES = ['idea', 'todo', 'doing', 'blocked', 'done', 'dropped'] as const;
export const RUN_OUTCOMES = ['done', 'partial', 'failed'] as const;
/** The three levels of a C4 model. */
export const LEVELS = ['context', 'container', 'component'] as const;
export const COMPONENT_STATUSES = ['planned', 'exists', 'external'] as const;

export interface Project {
  id: string;
  name: string;
  aliases: string[];
  summary: string;
  /** The root of its repository. Null for one that has no code on this machine. */
  directory: string | null;
  /** Its costs carry these. */
  labels: string[];
  measured: { at: string; head: string | null } | null;
}

export interface Entry {
  id: string;
  project: string;
  /** Who last wrote it, as the journal names them. */
  author: string;
  updated_at: string;
}

/** An idea is a task that nobody has committed to yet. */
export interface Task extends Entry {
  title: string;
  notes: string;
  priority: (typeof PRIORITIES)[number];
  status: (typeof TASK_STATUSES)[number];
  labels: string[];
}

export interface Decision extends Entry {
  question: string;
  context: string;
  options: string[];
  /** Null while it waits for the person. */
  answer: string | null;
}

export interface Run extends Entry {
  summary: string;
  outcome: (typeof RUN_OUTCOMES)[number];
  tasks: string[];
  labels: string[];
  /** The agent's own id. That session's costs carry the run's labels. */
  session_id: string | null;
  /** The pull request that it was logged from. */
  url: string | null;
}

export interface FileCount {
  source: number;
  tests: number;
}

export interface Component extends Entry {
  name: string;
  summary: string;
  level: (typeof LEVELS)[number];
  parent: string | null;
  /** Globs from the repository's root. */
  paths: string[];
  /** `exists` only while its paths match a file. An `external` one is someone else's, and has no paths. */
  status: (typeof COMPONENT_STATUSES)[number];
  files: FileCount | null;
  /** Its edges. */
  uses: { to: string; label: string }[];
}

/** A path along the edges between components. */
export interface Flow extends Entry {
  name: string;
  steps: { from: string; to: string; text: string }[];
}

/** What a project holds, by kind. */
export interface Entries {
  task: Task;
  decision: Decision;
  run: Run;
  component: Component;
  flow: Flow;
}

export type Kind = keyof Entries;

/** What a new entry has in the fields that were not given. */
export const BLANK = {
  task: { notes: '', priority: 'P2', status: 'todo', labels: [] },
  decision: { context: '', options: [], answer: null },
  run: { outcome: 'done', tasks: [], labels: [], session_id: null, url: null },
  component: { summary: '', level: 'container', parent: null, paths: [], status: 'planned', files: null, uses: [] },
} satisfies { [Of in Kind]?: Partial<Entries[Of]> };
