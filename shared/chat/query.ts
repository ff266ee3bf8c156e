import { GROUPINGS } from '../costs/report.ts';
import { PRIORITIES, type Project, TASK_STATUSES } from '../deck/model.ts';
import { labelSchema } from '../labels.ts';
import { Refusal } from '../refusal.ts';
import { isPeriod, type Period, takePeriod } from './period.ts';

type Filter = 'labels' | 'priorities' | 'statuses' | 'period' | 'search' | 'model';

interface Subject {
  words: string;
  filters?: Filter[];
  statuses?: readonly string[];
  groupings?: readonly string[];
}

/** The whole of the filter language. A model that answers a question writes it too. */
const SUBJECTS = {
  overview: { words: 'overview status summary' },
  inbox: { words: 'inbox waits waiting needs attention approvals' },
  tasks: {
    words: 'tasks task backlog',
    filters: ['labels', 'priorities', 'statuses', 'search'],
    statuses: ['open', 'all', ...TASK_STATUSES.filter((status) => status !== 'idea')],
    groupings: ['priority', 'status', 'label', 'project'],
  },
  ideas: { words: 'ideas', filters: ['labels', 'search'] },
  decisions: { words: 'decisions questions', filters: ['statuses', 'search'], statuses: ['open', 'answered'] },
  runs: { words: 'runs reports', filters: ['labels', 'period', 'search'] },
  components: { words: 'components', filters: ['statuses', 'search'], statuses: ['planned', 'exists', 'external'] },
  map: { words: 'map architecture', filters: ['statuses'], statuses: ['vision', 'today'] },
  flows: { words: 'flows flow', filters: ['search'] },
  costs: {
    words: 'costs cost spend spent spending revenue',
    filters: ['labels', 'period', 'model'],
    groupings: GROUPINGS,
  },
  actions: { words: 'actions' },
  projects: { words: 'projects' },
} satisfies Record<string, Subject>;

export type SubjectName = keyof typeof SUBJECTS;

export interface Query {
  subject: SubjectName;
  /** Null for all of them. Missing when the line does not say. */
  project?: string | null;
  labels: string[];
  priorities: string[];
  statuses: string[];
  period?: Period;
  by?: string;
  search?: string;
  model?: string;
}

/** Words that change no answer. A negation or an "or" is not among them, so such a question goes to a model. */
const FILLER = new Set(
  "a are chart did do does draw for has have how i in is list me much my of on our please show so far system the there was we were what what's which with".split(
    ' ',
  ),
);
const EVERYWHERE = / (?:(?:across |in )?all projects|everywhere) /;

const isSubject = (name: string): name is SubjectName => Object.hasOwn(SUBJECTS, name);
const subjectOf = (word: string) =>
  Object.keys(SUBJECTS)
    .filter(isSubject)
    .find((name) => SUBJECTS[name].words.split(' ').includes(word));

/** Whether the language has its own use for this name, as it has for "todo", "today" or "map". */
function isReserved(name: string): boolean {
  const subjects: Subject[] = Object.values(SUBJECTS);
  const words = subjects.flatMap(({ words, statuses = [], groupings = [] }) => [
    ...words.split(' '),
    ...statuses,
    ...groupings,
  ]);
  return words.includes(name) || FILLER.has(name) || /^p[0-3]$/.test(name) || isPeriod(name);
}

function takeProject(text: string, projects: Project[]): { project?: string | null; rest: string } {
  if (EVERYWHERE.test(text)) return { project: null, rest: text.replace(EVERYWHERE, ' ') };
  const names = projects.flatMap(({ id, name, aliases }) =>
    [id, name, ...aliases].flatMap((each) => {
      const spelt = each.toLowerCase();
      return [`project:${spelt}`, ...(isReserved(spelt) ? [] : [`project ${spelt}`, spelt])].map((words) => ({
        id,
        words,
      }));
    }),
  );
  const found = names.sort((a, b) => b.words.length - a.words.length).find(({ words }) => text.includes(` ${words} `));
  return found ? { project: found.id, rest: text.replace(` ${found.words} `, ' ') } : { rest: text };
}

function takeDates(text: string, today: string) {
  try {
    const taken = takePeriod(text, today);
    if ((taken.period?.from ?? '') <= (taken.period?.to ?? '')) return taken;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  throw new Refusal('INVALID_INPUT', 'That is no range of days.', 'Write it like 2027-01-01..2027-01-31.');
}

/** Null unless every word is understood, so that no part of a question is silently left out of its answer. */
export function readQuery(line: string, projects: Project[], today: string): Query | null {
  const [quoted = '', search] = /["“]([^"”]+)["”]/.exec(line) ?? [];
  const plain = ` ${line
    .replace(quoted, ' ')
    .toLowerCase()
    .replace(/’/g, "'")
    .replace(/[?!,]|\.\s*$/g, ' ')
    .replace(/\s+/g, ' ')} `.replace(' in progress ', ' doing ');
  const { project, rest: unplaced } = takeProject(plain, projects);
  const [grouping = '', by] = / (?:by|per) (\S+) /.exec(unplaced) ?? [];
  const ungrouped = unplaced.replace(grouping, ' ');
  const subject =
    ungrouped.split(' ').map(subjectOf).find(Boolean) ?? (plain.includes(' all projects ') ? 'projects' : undefined);
  if (!subject || ungrouped.includes(' project:')) return null;

  const { filters = [], statuses = [], groupings = [] }: Subject = SUBJECTS[subject];
  const { period, rest } = filters.includes('period')
    ? takeDates(ungrouped, today)
    : { period: undefined, rest: ungrouped };
  const query: Query = { subject, project, period, by, search, labels: [], priorities: [], statuses: [] };
  for (const word of rest.split(' ').filter(Boolean)) {
    const priority = PRIORITIES.find((each) => each.toLowerCase() === word);
    if (statuses.includes(word)) query.statuses.push(word);
    else if (priority && filters.includes('priorities')) query.priorities.push(priority);
    else if (word.startsWith('model:') && filters.includes('model') && !query.model)
      query.model = word.replace('model:', '');
    else if (labelSchema.safeParse(word).success && filters.includes('labels')) query.labels.push(word);
    else if (subjectOf(word) !== subject && !FILLER.has(word)) return null;
  }
  const fits = (!by || groupings.includes(by)) && (!search || filters.includes('search'));
  return fits ? query : null;
}

/** What a view is narrowed to, for the chips above it. */
export function filtersOf({ project, priorities, statuses, labels, period, model, search }: Query): string[] {
  const optional = [period?.name, model && `model:${model}`, search && `"${search}"`];
  return [project ?? 'all projects', ...priorities, ...statuses, ...labels, ...optional.flatMap((one) => one || [])];
}
