import { DATA_NOTICE, overview, pageOf } from '../../shared/deck/brief.ts';
import {
  listComponents,
  pathsToCount,
  removeComponent,
  removeFlow,
  saveComponent,
  saveFlow,
} from '../../shared/deck/components.ts';
import { askDecision, findDecision, isWaiting } from '../../shared/deck/decisions.ts';
import type { Holdings } from '../../shared/deck/holdings.ts';
import type { Component } from '../../shared/deck/model.ts';
import { reportRun } from '../../shared/deck/runs.ts';
import { list } from '../../shared/deck/sections.ts';
import { saveTask } from '../../shared/deck/tasks.ts';
import * as declared from '../../shared/tools/deck-tools.ts';
import { type FeatureTool, serveTool, type ToolAnswer } from '../../shared/tools/feature-tool.ts';
import type { Incoming } from '../http/route.ts';
import type { FeatureParts } from '../jobs/feature-parts.ts';
import type { Measurer } from './measurer.ts';
import { nearestAbove } from './projects.ts';
import type { DeckStore } from './store.ts';

const afterPage = ({ next_offset }: { next_offset: number | null }) =>
  next_offset === null ? 'That is all of them.' : `For more, call again with offset ${next_offset}.`;

function listed(name: string, items: unknown[], offset?: number): ToolAnswer {
  const page = pageOf(items, offset);
  return { [name]: page, next_step: afterPage(page) };
}

const AFTER_SAVING: Record<Component['status'], string> = {
  exists: 'Its paths match files, so it exists.',
  planned: 'It is planned, and will exist once its paths match a file.',
  external: 'Name it among the uses of the components that call it.',
};

export function deckTools(store: DeckStore, measurer: Measurer, { core, announce }: FeatureParts) {
  /** No handler picks its project, so none can reach another caller's. `next_step` never holds stored text. */
  function serve<Input extends { project?: string }>(
    tool: FeatureTool<Input>,
    handle: (input: Input, held: Holdings, request: Incoming) => Promise<ToolAnswer>,
  ) {
    return serveTool(tool, async (input, request: Incoming) => {
      const held = store.table.holdings(store.projectFor(request.caller, input.project));
      return { notice: DATA_NOTICE, ...(await handle(input, held, request)) };
    });
  }

  const brief = serve(declared.briefTool, async ({ section, offset, ...filter }, { project }) => {
    const { held, not_measured } = await measurer.current(project);
    if (section) return listed(section, list[section](held, filter), offset);
    return {
      project: held.project,
      not_measured,
      ...overview(held, filter),
      next_step: 'For more than these items, call again with section. When you stop work, call bridge_report.',
    };
  });

  /** A run brings its session's costs into the project, so a token that is bound to one cannot name another's. */
  function isAnothers(session_id: string | undefined, { caller }: Incoming): boolean {
    if (!caller?.project) return false;
    const places = core.state.sessions().flatMap(({ id, workdir }) => (id === session_id && workdir) || []);
    return places.some(
      (place) => (nearestAbove(store.table.projects(), place)?.id ?? caller.project) !== caller.project,
    );
  }

  const report = serve(declared.reportTool, async (given, { project }, request) => {
    const input = isAnothers(given.session_id, request) ? { ...given, session_id: undefined } : given;
    return {
      ...(await store.change(project.id, request.actor, (held, call) => reportRun(held, input, call))),
      next_step: 'Add what is left with bridge_task, and what you built with bridge_component.',
    };
  });

  const task = serve(declared.taskTool, async (input, held, { actor }) => {
    if (input.action ? input.action !== 'list' : input.id || input.title || input.notes) {
      const saved = await store.change(held.project.id, actor, (now, call) => saveTask(now, input, call));
      return { task: saved, next_step: `To change it, give the id ${saved.id}.` };
    }
    const { id, title, notes, labels, status, priority, offset } = input;
    const filter = {
      labels,
      search: title ?? id ?? notes,
      statuses: status && [status],
      priorities: priority && [priority],
    };
    return listed('tasks', list.tasks(held, filter), offset);
  });

  function saveMeasured(input: declared.ComponentInput, held: Holdings, actor: string): Promise<Component> {
    const { id, directory } = held.project;
    const paths = pathsToCount(held, input);
    if (!paths.length || (!directory && input.status !== 'exists')) {
      return store.change(id, actor, (now, call) => saveComponent(now, input, undefined, call));
    }
    return measurer.run(id, actor, [paths], (call, found) =>
      store.apply(id, (now) => saveComponent(now, input, found, call), call),
    );
  }

  const component = serve(declared.componentTool, async (input, held, { actor }) => {
    const { id } = held.project;
    const isFlow = input.kind === 'flow' || input.steps !== undefined;
    const action = input.action ?? (input.name || input.id || input.paths || input.steps ? 'save' : 'list');
    if (action === 'list') {
      if (!isFlow) return listed('components', listComponents(held, input), input.offset);
      return listed('flows', list.flows(held, { search: input.name ?? input.id }), input.offset);
    }
    if (action === 'remove') {
      const removed = await store.change(id, actor, (now) => (isFlow ? removeFlow : removeComponent)(now, input));
      return { removed, next_step: 'It is off the map.' };
    }
    if (isFlow) {
      const flow = await store.change(id, actor, (now, call) => saveFlow(now, input, call));
      return { flow, next_step: 'The person can play it on the map.' };
    }
    const saved = await saveMeasured(input, held, actor);
    return { component: saved, next_step: AFTER_SAVING[saved.status] };
  });

  const measure = serve(declared.measureTool, async (_, { project }, { actor }) => {
    const turned = await measurer.run(project.id, actor, [], (_call, _found, changes) => changes);
    const held = store.held(project.id);
    const counts = list.components(held).map(({ id, status, files }) => ({ id, status, files }));
    const next_step = 'bridge_component lists the components with their paths and edges.';
    return { measured: held.project.measured, ...turned, components: pageOf(counts), next_step };
  });

  async function putQuestion(input: declared.AskInput, { project }: Holdings, actor: string): Promise<string> {
    const { id, isNew } = await store.change(project.id, actor, (held, call) => {
      const { value, edits } = askDecision(held, input, call);
      return { value: { ...value, isNew: edits.length > 0 }, edits };
    });
    if (isNew) announce(`${project.name} needs a decision`, 'An agent has asked. Answer on the deck.');
    return id;
  }

  const ask = serve(declared.askTool, async (input, held, request) => {
    const id = input.id ?? (await putQuestion(input, held, request.actor));
    await core.journal.waitWhile(() => isWaiting(findDecision(held, id)), input.wait_seconds ?? 0, request.signal());
    const decision = findDecision(held, id);
    const next_step = isWaiting(decision)
      ? `There is no answer yet. Do other work, or call again with the id ${id} and wait_seconds.`
      : 'The person has answered.';
    return { decision, next_step };
  });

  return [brief, report, task, component, measure, ask];
}
