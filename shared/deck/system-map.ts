import { Refusal } from '../refusal.ts';
import { someIds } from './holdings.ts';
import { type Component, type Flow, LEVELS } from './model.ts';

const MOST_COMPONENTS = 500;
const MOST_FLOWS = 200;

type Node = Pick<Component, 'id' | 'level' | 'parent' | 'uses' | 'status' | 'paths'>;
type Place = (kind: 'component' | 'flow', id: string) => string;

/** Refuses a map that does not hold together. `place` says where the entry at fault is. */
export function checkMap(
  components: Node[],
  flows: Pick<Flow, 'id' | 'steps'>[],
  place: Place = (kind, id) => `The ${kind} ${id}`,
) {
  if (components.length > MOST_COMPONENTS || flows.length > MOST_FLOWS) {
    const message = `A project holds up to ${MOST_COMPONENTS} components and ${MOST_FLOWS} flows.`;
    throw new Refusal('TOO_MANY', message, 'Remove or merge some.');
  }
  const byId = new Map(components.map((component) => [component.id, component]));
  for (const { id, level, parent, uses, status, paths } of components) {
    const fault = (what: string, hint: string) =>
      new Refusal('INVALID_INPUT', `${place('component', id)} ${what}.`, hint);
    const missing = [parent, ...uses.map(({ to }) => to)].find((other) => other !== null && !byId.has(other));
    if (missing) throw fault(`refers to ${missing}, which would not be on the map`, 'Correct that reference first.');
    const above = byId.get(parent ?? '');
    // Since each parent is of a higher level, there can be no cycle.
    if (above && LEVELS.indexOf(above.level) >= LEVELS.indexOf(level)) {
      throw fault(`would be a ${level} inside the ${above.level} ${above.id}`, `Levels nest: ${LEVELS.join(' > ')}.`);
    }
    if (uses.some(({ to }) => to === id)) throw fault('would use itself', 'An edge leads to another component.');
    if (status === 'external' && paths.length) throw fault('is external, so it has no paths', 'Leave them out.');
  }
  for (const flow of flows) {
    for (const [index, { from, to }] of flow.steps.entries()) {
      const used = byId.get(from)?.uses.map((edge) => ({ id: edge.to })) ?? [];
      if (used.some(({ id }) => id === to)) continue;
      throw new Refusal(
        'NO_SUCH_EDGE',
        `${place('flow', flow.id)} needs an edge from ${from} to ${to} for its step ${index + 1}.`,
        `Have ${to} among the uses of ${from}, or change the flow. Its other edges lead to: ${someIds(used)}.`,
      );
    }
  }
}
