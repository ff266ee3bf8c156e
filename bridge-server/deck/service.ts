import type { Decision, Entries, Kind, Project, Task } from '../../shared/deck/model.ts';
import { attribution } from '../../shared/deck/runs.ts';
import { saveTask } from '../../shared/deck/tasks.ts';
import type { NeedsApproval } from '../../shared/jobs/api.ts';
import { parse } from '../../shared/parse.ts';
import { SECOND } from '../../shared/time.ts';
import { type TaskInput, taskTool } from '../../shared/tools/deck-tools.ts';
import type { ServedTool } from '../../shared/tools/feature-tool.ts';
import type { Costs } from '../costs/service.ts';
import type { Caller, Incoming, Route } from '../http/route.ts';
import type { FeatureParts } from '../jobs/feature-parts.ts';
import { requireScopeOrBrowser } from '../jobs/job-access.ts';
import { every } from '../setup/timers.ts';
import { answerer } from './answers.ts';
import { deckTable } from './deck-table.ts';
import { fileRoutes } from './file-routes.ts';
import { createMeasurer } from './measurer.ts';
import { createProjects } from './projects.ts';
import { deckRoutes } from './routes.ts';
import { deckStore } from './store.ts';
import { deckTools } from './tools.ts';

const HEAD_CHECK_PERIOD = 3 * SECOND;
/** The events after which a session's costs may belong elsewhere. */
const ATTRIBUTING = ['deck_project', 'deck_run', 'deck_task', 'deck_import'];

export interface Deck {
  routes: Route[];
  tools: ServedTool<Incoming>[];
  /** Those that this caller may see. */
  projects(caller: Caller | null): Project[];
  /** By id, name or alias. Without one, the caller's own or the only one. It refuses any that the caller may not see. */
  projectFor(caller: Caller | null, name?: string): Project;
  /** The project that a directory belongs to. It is made if there is none. It refuses the home folder and above. */
  projectAt(directory: string, actor: string): Promise<Project>;
  /** Newest first. */
  entries<Of extends Kind>(kind: Of, project: string): Entries[Of][];
  /** From a browser, the answer becomes an action. */
  answer(
    request: Incoming,
    decision: string,
    answer: string,
    project?: string,
  ): Promise<{ decision: Decision } | NeedsApproval>;
  /** Updates the task that `id` names, or adds one. The input is checked as that of `bridge_task` is. */
  saveTask(request: Incoming, input: TaskInput): Promise<Task>;
}

export function startDeck(parts: FeatureParts & { costs: Costs }): Deck {
  const { core, costs, signal, warn } = parts;
  const table = deckTable(parts.db);
  const store = deckStore(core, table);
  const projects = createProjects(store);
  const measurer = createMeasurer(store, parts);
  const answer = answerer(store, parts.admissions);
  let isAttributed = false;

  function attribute(): void {
    isAttributed = true;
    try {
      costs.attribute(attribution(table.projects().map(table.holdings)));
    } catch (error) {
      warn(error);
    }
  }

  async function catchUp(): Promise<void> {
    const all = table.projects();
    if (all.length && !isAttributed) attribute();
    for (const project of all) await measurer.followHead(project);
  }

  every(HEAD_CHECK_PERIOD, signal, catchUp, warn);
  core.journal.subscribe((events) => {
    if (events.some(({ category, kind }) => category === 'relay' && ATTRIBUTING.includes(kind))) attribute();
  }, signal);

  return {
    routes: [...deckRoutes(store, projects, measurer, answer), ...fileRoutes(store, measurer)],
    tools: deckTools(store, measurer, parts),
    projects: store.projects,
    projectFor: store.projectFor,
    projectAt: projects.at,
    entries: table.entries,
    answer,
    async saveTask({ caller, actor }, given) {
      requireScopeOrBrowser(caller, 'report');
      const input = parse(taskTool.input, given, 'A task has a title, and may have a priority, a status and labels.');
      return store.change(store.projectFor(caller, input.project).id, actor, (held, call) =>
        saveTask(held, input, call),
      );
    },
  };
}
